// What every reader is asked, and what it answers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ir/graph.h"
#include "ir/summary.h"

namespace pdopt {

// An output format that can hold the ops of its own files as they are, without our knowing what they mean.
struct WholeOps {
  std::optional<int64_t> opset;  // The version of the format's ops to write. Nothing: that of the file.
  // Whether the writer would spell this op of the graph as a single one of the format's.
  bool (*writes_as_one)(const Graph& graph, const Op& op, int64_t opset) = nullptr;
  // Set if the runtime has only some of the format's ops. Any other is better rewritten than kept.
  bool (*runtime_has)(std::string_view op_type) = nullptr;
};

struct ReadOptions {
  // By input name; "" stands for the only input. -1 leaves a dimension as the file has it.
  std::map<std::string, Shape> input_shapes;
  // Inputs that become constants, by name.
  std::map<std::string, Floats> input_values;
  // Tensors to cut the model at. Empty: its own outputs.
  Names outputs;
  // The file of a Paddle model's combined parameters. Empty: find it.
  std::string params_file;
  // Do not read weights, even if they are there.
  bool graph_only = false;
  // Missing weights are no error.
  bool weights_optional = false;
  // Sizes that the file leaves open stay open. Otherwise an open batch is 1 and any other open size is an error.
  bool keep_dynamic = false;
  // Where a Paddle.js file does not give its input shape, take the likely one rather than ask.
  bool guess_input_shape = false;
  // Leave the weights in int8 whose layers the file allows to compute so. Only the engine can use them.
  bool keeps_int8 = false;
  // Fill in Summary::nodes.
  bool list_nodes = false;
  // Set by a target that allows it. Ops that stay whole cannot be evaluated.
  std::optional<WholeOps> whole_ops;
};

struct UnreadWeight {
  Name name;
  Shape shape;
};

struct Model {
  Graph graph;
  Summary source;
  int64_t dead_ops = 0;  // Ops that no output needs. Readers leave them out of the graph.
  bool has_weights = true;
  // The application gets its answer as a list of named outputs, even if there is only one.
  bool lists_outputs = false;
  bool is_packed = false;  // The file holds its weights in fewer bits.
  // What to tell the user if the weights turn out to be wrong.
  std::string_view advice_on_weights = "The weights may belong to another model.";
  // The file can record only the size of a resize's result, which then stands for a ratio.
  bool resizes_keep_ratio = false;
  // The inputs as the file has them, whatever sizes were asked for.
  std::vector<NamedType> declared_inputs;
  // Whether the output's fixed sizes may be changed later. A file that we wrote records this; for any other, it is
  // worked out before the passes run.
  std::optional<bool> is_resizable;
  // The reader has worked sizes into constants, so the graph does not show all that depends on them.
  bool has_folded_sizes = false;
  // Without weights: every weight of the file, used or not, in the order of its bytes.
  std::vector<UnreadWeight> unread_weights;
  // Top-level keys of a Paddle.js file that are written back as they are.
  Attributes kept_keys;
  // Why parts of the file are ops that we do not know. The model can be shown, but not run or written as it was asked.
  Diagnostics obstacles;
  // The ops of `source.nodes` that the graph was built from.
  std::vector<Origin> needed_ops;

  // A reader calls this before it adds the ops that stand for one of `source.nodes`.
  void begin_source_op(Origin origin) { graph.set_origin(needed_ops.emplace_back(origin)); }
};

// The shape of one input: what the file declares (kUnknown where open), overridden and completed by the options.
Result<Shape> choose_input_shape(Name name, const Shape& declared, const ReadOptions& options, bool has_others = false);
// An input as the constant that `values` make of it. They settle the sizes that the file and the options leave open,
// and a single value fills a shape that is fixed.
Result<Tensor> constant_input(Name name, TensorType declared, const Floats& values, const ReadOptions& options);

// Paddle.js calls any input "image", so a shape of that name is for a model's only input.
void accept_paddlejs_input_name(const Names& inputs, ReadOptions& options);

// Calls `read`, and if sizes are missing that the options allow to be guessed, again with a size for the open ones.
Result<Model> read_at_given_or_guessed_size(const ReadOptions& options, Diagnostics& diagnostics,
                                            const std::function<Result<Model>(std::optional<int64_t> open_size)>& read);

// Refuses input shapes that are given for no input of the model, and any input values: the reader has taken out those
// that it could use.
Status check_input_names(const Names& names, const ReadOptions& options);

}  // namespace pdopt
