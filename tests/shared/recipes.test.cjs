// The files that came with real models.
const fs = require('node:fs');
const { join } = require('node:path');
const { describeShared, shared } = require('../support/index.cjs');
const { readFile } = require('../tasks/support.cjs');

describeShared('real recipes', () => {
  test.each(
    [
      ['zoo/modnet/deploy.yaml', 'matte'],
      ['zoo/paddlex1_deeplab_mobilenet/model.yml', 'segment', 2],
      ['zoo/paddlex1_yolov3_mobilenet/model.yml', 'detect', 1],
      ['zoo/paddlex_mobilenet_v3/model.yml', 'classify', 3],
      ['zoo/picodet_layout/infer_cfg.yml', 'detect', 5],
      ['zoo/picodet_v2_pedestrian/infer_cfg.yml', 'detect', 80],
      ['zoo/pir_ppocr_v5_det/inference.yml', 'text-detection'],
      ['zoo/pir_ppocr_v5_rec/inference.yml', 'text-recognition', 18383],
      ['zoo/pir_rtdetr_layout/inference.yml', 'detect', 28],
      ['zoo/pir_uvdoc/inference.yml', 'picture'],
      ['zoo/ppliteseg/deploy.yaml', 'segment'],
      ['zoo/ppyolo_dcn_2020/infer_cfg.yml', 'detect', 1],
      ['zoo/ppyolo_tiny_int8/model.yml', 'detect', 7],
      ['zoo/ppyoloe_plus_m/infer_cfg.yml', 'detect', 13],
      ['zoo/seg_cloud/deploy.yaml', 'segment'],
      ['zoo/tinypose/infer_cfg.yml', 'keypoints'],
      ['models/paddle/pir_lcnet_x0_25_textline/inference.yml', 'classify', 2],
    ].map(([path, task, labels]) => ({ path, task, labels })),
  )('$path', async ({ path, task, labels }) => {
    const { recipe } = await readFile(fs.readFileSync(join(shared, path)));
    expect([recipe.task, recipe.labels?.length, recipe.unsupported]).toEqual([task, labels, undefined]);
  });
});
