#include "driver/precision.h"

#include "verify/sample_inputs.h"

namespace pdopt {

Result<PackReport> apply_precision(const Request& request, const Target& target, Written& written,
                                   Diagnostics& diagnostics) {
  std::vector<std::string> input_names;
  const auto make_inputs = [&](const Graph& graph) -> Result<std::vector<std::vector<Tensor>>> {
    // The first also tells how each weight is used, so it holds a little of everything.
    const auto pictures = {Picture::kMixed, Picture::kPrint, Picture::kEdges, Picture::kPhoto};
    std::vector<std::vector<Tensor>> inputs;
    for (const TestInput& input : TRY(test_inputs(graph, request.samples, pictures))) {
      input_names.push_back(input.name);
      inputs.push_back(input.tensors);
    }
    return inputs;
  };
  const PackOptions options{.precision = request.precision,
                            .max_error = request.max_error,
                            .make_inputs = make_inputs,
                            .inputs_are_real = !request.samples.empty(),
                            .progress = [&](int64_t evaluations) { request.progress("precision", evaluations, 0); }};
  PackReport report = TRY(target.pack(written, options, request.files, diagnostics));
  if (!input_names.empty()) report.worst_input = input_names[report.errors.worst_input];
  return report;
}

}  // namespace pdopt
