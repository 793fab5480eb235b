// The pages that are generated from the tables in the code. UPDATE_DOCS=1 rewrites them.
#include <algorithm>
#include <cstdlib>

#include "driver/targets.h"
#include "paddlejs/runtime/shaders.h"
#include "support.h"

namespace pdopt::testing {
namespace {

constexpr std::string_view kMarker = "<!-- Generated below this line: UPDATE_DOCS=1 npm run test:cpp -->\n";

void expect_generated_part(const std::string& path, const std::string& part) {
  const std::string page = read_project_file(path);
  ASSERT_NE(page.find(kMarker), std::string::npos) << path;
  const std::string fresh = cat(page.substr(0, page.find(kMarker)), kMarker, part);
  if (std::getenv("UPDATE_DOCS")) std::ofstream(cat(PROJECT_ROOT, "/", path)) << fresh;
  EXPECT_TRUE(read_project_file(path) == fresh) << path << " is stale. Run UPDATE_DOCS=1 npm run test:cpp";
}

std::string as_code(std::string_view words) {
  std::string text = words.empty() ? "" : "`";
  for (const char letter : words) text += letter == ' ' ? "`, `" : std::string(1, letter);
  return words.empty() ? text : text + "`";
}

}  // namespace

TEST(Docs, OpsPageIsFresh) {
  std::string part = "\n## What the runtime computes correctly\n\n| Registered type | Right when |\n| --- | --- |\n";
  std::vector<std::pair<std::string, std::string_view>> rows;
  for (const paddlejs::Shader& shader : paddlejs::shaders()) {
    if (!shader.right_when.empty()) rows.emplace_back("", shader.right_when);
    rows.back().first += cat(shader.right_when.empty() ? " " : "", shader.types);
  }
  for (const auto& [types, right_when] : rows) part += cat("| ", as_code(types), " | ", right_when, " |\n");

  const std::vector<std::unique_ptr<Target>> targets = all_targets({});
  part +=
      "\n## Ops that the optimizer knows\n\nA target's column says whether its writer has the op. If not, the op is "
      "rewritten with others where that can be done, and refused otherwise.\n\n| Op | Inputs | Attributes |";
  for (const auto& target : targets) part += cat(" `", target->facts().name, "` |");
  part += "\n| --- | --- | --- |";
  for (size_t column = 0; column < targets.size(); ++column) part += " --- |";
  part += "\n";
  std::vector<const OpDef*> defs = all_ops();
  std::ranges::sort(defs, {}, [](const OpDef* def) { return name_of(def->type).text(); });
  for (const OpDef* each : defs) {
    const OpDef& def = *each;
    std::string attrs;
    for (const auto& [name, value] : def.attrs) attrs += cat(attrs.empty() ? "" : " ", name);
    part += cat("| `", name_of(def.type), "` | ", as_code(def.inputs.text), " | ", as_code(attrs), " |");
    for (const auto& target : targets) part += target->has_op(def.type) ? " yes |" : " no |";
    part += "\n";
  }
  expect_generated_part("docs/ops.md", part);
}

TEST(Docs, PassesPageIsFresh) {
  std::string part = "\n## The list\n\n| Pass | What it does | Can be disabled |\n| --- | --- | --- |\n";
  for (const Pass& pass : all_passes())
    part += cat("| `", pass.name, "` | ", pass.description, " | ", pass.required ? "no" : "yes", " |\n");
  expect_generated_part("docs/passes.md", part);
}

}  // namespace pdopt::testing
