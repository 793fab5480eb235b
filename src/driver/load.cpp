#include "driver/load.h"

#include <algorithm>

#include "base/json.h"
#include "base/limits.h"
#include "driver/lean.h"
#include "fallback/manifest.h"
#include "fallback/reader.h"
#include "onnx/read/reader.h"
#include "paddle/file_kind.h"
#include "paddle/pdmodel.h"
#include "paddle/pir/pir.h"
#include "paddle/reader.h"
#include "paddlejs/read/reader.h"
#include "sizes/resizing.h"

namespace pdopt {
namespace {

using paddle::FileKind;

Diagnostic not_a_model(const Json& json) {
  if (member(&json, "modelTopology") || member(&json, "weightsManifest")) {
    return error("wrong-format", "this is a TensorFlow.js model, not a Paddle one", "Load it with TensorFlow.js.");
  }
  return error("wrong-format",
               R"(this is not a model: a Paddle.js model has "ops" and "vars", and a Paddle 3 model has "base_code")");
}

// Its reader parses it, as it can be large and need other files.
struct OnnxFile {};

// A model's own file, parsed.
struct ModelFile {
  std::string name;
  std::variant<rapidjson::Document, paddle::Program, OnnxFile> content;
};

bool has_pdmodel_name(std::string_view name) {
  return name.ends_with(".pdmodel") || paddle::base_name(name) == "__model__";
}

bool could_be_json(std::string_view text) {
  const size_t first = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  return first != std::string_view::npos && text[first] == '{';
}

Result<ModelFile> open_model_file(const InputFiles& files, const std::string& name) {
  const FileKind kind = paddle::kind_of_file(files, name);
  if (paddle::is_mistaken_for_model(kind)) return paddle::explain_kind(kind);
  if (kind == FileKind::kOnnx) return ModelFile{name, OnnxFile{}};
  const Bytes bytes = TRY(files.read(name, limits::kModelFileBytes));
  if (kind == FileKind::kPdmodel || (has_pdmodel_name(name) && !could_be_json(bytes.text()))) {
    if (kIsLean) return needs_full_core();
    return ModelFile{name, TRY(paddle::parse_pdmodel(bytes.text()))};
  }
  rapidjson::Document json = TRY(parse_json(bytes.text()));
  if (paddle::is_pir(json)) {
    if (kIsLean) return needs_full_core();
    return ModelFile{name, TRY(paddle::parse_pir(json))};
  }
  if (!paddlejs::is_paddlejs_model(json) && !fallback::has_parts(json)) return not_a_model(json);
  return ModelFile{name, std::move(json)};
}

Result<ModelFile> open_named(const InputFiles& files, const std::string& name) {
  Result<ModelFile> file = open_model_file(files, name);
  return file ? std::move(file) : in_file(name, file.problem());
}

using FileKinds = std::map<std::string, FileKind>;

bool is_likely_model(const std::string& name, FileKind kind) {
  return kind == FileKind::kPdmodel || kind == FileKind::kPir || has_pdmodel_name(name) ||
         paddle::base_name(name) == "model.json";
}

// The files that start like a model or have a model's usual name. Failing those, every JSON file.
std::vector<std::string> model_candidates(const FileKinds& kinds) {
  std::vector<std::string> likely;
  std::vector<std::string> json_files;
  for (const auto& [name, kind] : kinds) {
    // Paddle 3 can export one model in both formats.
    const auto twin = kinds.find(paddle::stem_of(name) + ".json");
    if (kind == FileKind::kPdmodel && twin != kinds.end() && twin->second == FileKind::kPir) continue;
    if (is_likely_model(name, kind)) likely.push_back(name);
    if (name.ends_with(".json") || name.ends_with(".JSON")) json_files.push_back(name);
  }
  return likely.empty() ? json_files : likely;
}

// Exactly one of the files must be a model.
Result<ModelFile> find_model_file(const InputFiles& files) {
  FileKinds kinds;
  for (const auto& [name, size] : files.sizes) {
    if (!paddle::is_litter(name)) kinds[name] = paddle::kind_of_file(files, name);
  }
  std::optional<Result<ModelFile>> best;
  Names models;
  for (const std::string& name : model_candidates(kinds)) {
    Result<ModelFile> file = open_named(files, name);
    if (kIsLean && !file && file.problem().id == needs_full_core().id) return file;
    if (file) models.emplace_back(name);
    // Among failures, a broken file says more than one that is just something else.
    if (!best || file || (!*best && best->problem().id == "wrong-format")) best = std::move(file);
  }
  // An ONNX file beside a model of Paddle's was most likely made from it.
  const bool has_paddle_model =
      !models.empty() ||
      (best && best->problem().id != "wrong-format" &&
       std::ranges::any_of(kinds, [](const auto& file) { return is_likely_model(file.first, file.second); }));
  for (const auto& [name, kind] : kinds) {
    if (has_paddle_model || kind != FileKind::kOnnx) continue;
    models.emplace_back(name);
    best = open_named(files, name);
  }
  if (models.size() > 1) {
    return error("several-models", cat("there are several models: ", models), "Name the file of the one that you mean.")
        .noting("files", models);
  }
  if (best && (*best || best->problem().id != "wrong-format")) return std::move(*best);
  const auto mistaken = std::ranges::max_element(kinds, {}, &FileKinds::value_type::second);
  if (mistaken != kinds.end() && paddle::is_mistaken_for_model(mistaken->second)) {
    return in_file(mistaken->first, paddle::explain_kind(mistaken->second));
  }
  if (best) return best->problem();
  return error("no-model", "none of the files is a model",
               "A Paddle.js model is a model.json beside its chunk_N.dat files. A Paddle inference model is a "
               ".pdmodel, .json or __model__ file beside its parameters. An ONNX model is a .onnx file.");
}

Result<Loaded> read_opened(const ModelFile& file, const InputFiles& files, const ReadOptions& options,
                           Diagnostics& diagnostics) {
  if (const auto* program = std::get_if<paddle::Program>(&file.content); program && !kIsLean) {
    return Loaded{TRY(paddle::read_model(*program, file.name, files, options, diagnostics))};
  }
  if (std::holds_alternative<OnnxFile>(file.content)) {
    if (kIsLean) return needs_full_core();
    Loaded loaded;
    loaded.model = TRY(from_onnx::read_model(file.name, files, options, loaded.onnx, diagnostics));
    return loaded;
  }
  const Json& json = *std::get_if<rapidjson::Document>(&file.content);
  if (fallback::has_parts(json)) {
    if (kIsLean) return needs_full_core();
    return Loaded{.model = TRY(fallback::read_model(json, file.name, files, options, diagnostics)),
                  .is_in_parts = true};
  }
  auto source = std::make_shared<paddlejs::Source>();
  Model model = TRY(paddlejs::read_model(json, file.name, files, options, *source, diagnostics));
  return Loaded{std::move(model), std::move(source)};
}

}  // namespace

Result<Loaded> load(const InputFiles& files, const std::string& entry, const ReadOptions& options,
                    Diagnostics& diagnostics) {
  const ModelFile file = TRY(entry.empty() ? find_model_file(files) : open_named(files, entry));
  Result<Loaded> loaded = read_opened(file, files, options, diagnostics);
  if (!loaded) return in_file(file.name, loaded.problem());
  const Status follows = check_resizing(loaded->model, options, [&](const ReadOptions& others) -> Result<Model> {
    Diagnostics ignored;
    return TRY(read_opened(file, files, others, ignored)).model;
  });
  if (!follows) return in_file(file.name, follows.problem());
  loaded->model.source.file = file.name;
  return loaded;
}

}  // namespace pdopt
