// A Paddle.js model just as its files have it, before any meaning is given to it.
#pragma once

#include <optional>

#include "base/json.h"
#include "importer/op_desc.h"
#include "ir/summary.h"

namespace pdopt::paddlejs {

// The name that the runtime feeds.
inline constexpr const char* kInputName = "image";
inline constexpr Word kFeedType = "feed";
inline constexpr Word kFetchType = "fetch";
inline constexpr Word kConnectType = "connect";
// An input slot that no shader reads. The runtime never starts an op that waits for nothing, so such an op waits for
// the tensor in this slot.
inline constexpr Word kAnchorSlot = "After";
// The attribute, on a cast to integers, which says that later ops take the result for a float again.
inline constexpr Word kStaysFloat = "stays_float";

struct Var {
  Name name;
  Shape shape;
  bool persistable = false;
  std::optional<Tensor> data;  // In the order of the file's dataLayout.
  bool is_inline = false;      // Its data is in the JSON.
  // The file's `name` field, where that is not the var's key. Vars that have the same one share a texture.
  Name borrowed_texture;

  Name texture() const { return borrowed_texture.empty() ? name : borrowed_texture; }
};

struct FusedActivation {
  Word key;
  Attributes attrs;
};

struct RuntimeOp : OpDesc {
  std::vector<FusedActivation> fused;  // attrs.fuse_opt, in order.
  std::vector<Attributes> sub_attrs;   // Of the parts of a 2019 op such as "conv2d-elementwise_add".
  Origin origin = kNoOrigin;

  // These three are part of the file's structure. `connect` joins several outputs into the one that is fetched.
  bool is_feed() const { return type == kFeedType; }
  bool is_fetch() const { return type == kFetchType; }
  bool is_connect() const { return type == kConnectType; }
  bool is_feed_or_fetch() const { return is_feed() || is_fetch(); }
};

struct NamedShape {
  Name name;
  Shape shape;
};

// An op that runs in JavaScript, on some of the multiOutputs.
struct PostOp {
  Word type;
  std::vector<std::pair<Word, NamedShape>> inputs;
  Name result;
  Attributes attrs;
  Origin origin = kNoOrigin;

  // A row for each detection: its class, its score and its box.
  NamedType named_result() const { return {result, {DType::kFloat32, {kUnknown, 6}}}; }
};

class Document {
 public:
  std::vector<RuntimeOp> ops;       // With the feed and the fetch.
  std::optional<Shape> feed_shape;  // [1, fc, fh, fw]
  std::optional<int64_t> chunk_count;
  bool channels_last = false;  // dataLayout "nhwc": the order of the weights' bytes, not of their shapes.
  std::vector<NamedShape> multi_outputs;
  std::vector<PostOp> post_ops;
  Attributes other_keys;

  // In the order in which the runtime hands out the weights.
  const std::vector<Var>& vars() const { return vars_; }
  std::vector<Var>& mutable_vars() { return vars_; }
  // Of two vars with one name, the first is found.
  void add_var(Var var);
  std::vector<Var> take_vars();
  const Var* find_var(Name name) const;

 private:
  std::vector<Var> vars_;
  ByName<size_t> var_places_;  // From 1.
};

bool is_paddlejs_model(const Json& json);
// Checks the structure, not the meaning.
Result<Document> parse_document(const Json& json);
// Compact JSON. A var's data is written only when the document has no chunks.
Bytes document_json(const Document& document);
RawJson fuse_opt_json(const RuntimeOp& op);

// The tensors that the runtime gives a texture and a shader: those in the slots Out, Output, Y and the like.
Names rendered_results(const RuntimeOp& op);

// For a Summary. The nodes are all ops but the feeds and fetches, and then the post ops.
std::map<std::string, int64_t> count_ops(const Document& document);
std::vector<Node> list_nodes(const Document& document);

}  // namespace pdopt::paddlejs
