#include "paddlejs/write/half_float_mark.h"

#include "ir/attribute_json.h"

namespace pdopt::paddlejs {

Status mark_as_safe_in_half_floats(Written& written) {
  OutputFile& file = written.files.front();
  const rapidjson::Document json = TRY(parse_json(file.joined().text()));
  Attributes keys = TRY(to_attributes(&json));
  Stamp stamp = stamp_in(keys).value_or(Stamp());
  stamp.is_safe_in_half_floats = true;
  set_stamp(keys, stamp);
  file.pieces = {Bytes::copy_of(JsonWriter().value(keys).text())};
  written.summary.model_bytes = file.size();
  return kOk;
}

Status keep_half_float_mark(const Stamp& stamp_before, const Summary& before, Written& written) {
  const Summary& after = written.summary;
  const bool still_holds = stamp_before.is_safe_in_half_floats && before.op_counts == after.op_counts &&
                           before.inputs == after.inputs && before.outputs == after.outputs &&
                           stamp_before.chunk_hashes == hashes_of({written.files.begin() + 1, written.files.end()});
  return still_holds ? mark_as_safe_in_half_floats(written) : kOk;
}

}  // namespace pdopt::paddlejs
