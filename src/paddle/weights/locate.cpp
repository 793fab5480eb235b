#include "paddle/weights/locate.h"

#include <algorithm>

#include "paddle/file_kind.h"

namespace pdopt::paddle {
namespace {

std::vector<std::string> files_beside(const std::string& model_file, const InputFiles& files, FileKind kind) {
  std::vector<std::string> found;
  for (const auto& [name, size] : files.sizes) {
    const bool is_beside = name != model_file && folder_of(name) == folder_of(model_file);
    if (is_beside && !is_litter(name) && kind_of_file(files, name) == kind) found.push_back(name);
  }
  return found;
}

// Two models of one design take each other's weights without complaint, and then answer wrongly.
bool belongs_to_another(const std::string& params, const std::string& model_file, const InputFiles& files) {
  return std::ranges::any_of(std::initializer_list<const char*>{".pdmodel", ".json"}, [&](const char* extension) {
    const std::string owner = stem_of(params) + extension;
    return owner != model_file && files.has(owner);
  });
}

}  // namespace

Result<WeightFiles> locate_weights(const Program& program, const std::string& model_file, const InputFiles& files) {
  using enum WeightFiles::Layout;
  const std::string folder = folder_of(model_file);
  if (const std::string twin = stem_of(model_file) + ".pdiparams"; files.has(twin)) return WeightFiles{kCombined, twin};
  const auto has_own_file = [&](const auto& weight) { return files.has(folder + weight.first); };
  if (std::ranges::all_of(program.weights, has_own_file)) return WeightFiles{kOnePerTensor, folder};
  for (const std::string& usual : {stem_of(model_file) + ".params", folder + "__params__", folder + "params"}) {
    if (files.has(usual)) return WeightFiles{kCombined, usual};
  }
  if (std::ranges::any_of(program.weights, has_own_file)) return WeightFiles{kOnePerTensor, folder};

  std::vector<std::string> others = files_beside(model_file, files, FileKind::kParameters);
  std::erase_if(others, [&](const std::string& name) { return belongs_to_another(name, model_file, files); });
  if (others.size() <= 1) return others.empty() ? WeightFiles{} : WeightFiles{kCombined, others[0]};
  others.resize(std::min<size_t>(others.size(), 5));
  return error("several-params",
               cat("several files could hold its weights, among them ", Names(others.begin(), others.end())),
               cat("Name the right one ", stem_of(model_file), ".pdiparams."))
      .noting("files", Names(others.begin(), others.end()));
}

Diagnostic explain_missing_weights(const std::string& model_file, const InputFiles& files) {
  for (const std::string& name : files_beside(model_file, files, FileKind::kCheckpoint)) {
    if (name.ends_with(".pdparams")) return in_file(name, explain_kind(FileKind::kCheckpoint));
  }
  return in_file(stem_of(model_file) + ".pdiparams",
                 error("missing-file", "this file of weights is missing",
                       cat("Put it beside ", model_file, ". `inspect` and `check` work without it.")));
}

}  // namespace pdopt::paddle
