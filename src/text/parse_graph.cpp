#include "text/parse_graph.h"

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "ops/builder.h"
#include "text/scanner.h"

namespace pdopt {
namespace {

// What a graph and its blocks share.
struct Reading {
  Scanner scanner;
  std::map<std::string, int64_t> symbols;
  size_t unread_weights = 0;
  std::optional<Bytes> stored_weights;  // Those that no line has taken yet.
  int64_t depth = 0;
};

class GraphParser {
 public:
  GraphParser(Graph& graph, Reading& reading) : graph_(graph), reading_(reading), in_(reading.scanner) {}

  // Up to the end of the text or of the block.
  Status parse() {
    while (!in_.is_at_end() && !in_.is_next('}')) {
      TRY(in_.accept("input")    ? parse_input()
          : in_.accept("weight") ? parse_weight()
          : in_.accept("output") ? parse_output()
                                 : parse_op());
    }
    return kOk;
  }

 private:
  // A tensor's name, and the number that tells it from others of that name.
  using Label = std::pair<std::string, std::string>;

  Result<Label> parse_label() {
    TRY(in_.expect('%'));
    Label label{TRY(in_.name()), ""};
    if (in_.accept('#')) label.second = TRY(in_.name());
    return label;
  }

  Status define(const Label& label, Value* value) {
    value->name = label.first;
    if (values_.emplace(label, value).second) return kOk;
    return in_.problem(cat(quoted(label.first), " is defined twice"));
  }

  Result<Value*> parse_reference() {
    const Label label = TRY(parse_label());
    if (const auto found = values_.find(label); found != values_.end()) return found->second;
    return in_.problem(cat(quoted(label.first), " is not defined before this, in the same block"));
  }

  Result<int64_t> parse_size() {
    if (!in_.accept('?')) {
      const Attribute size = TRY(in_.number());
      if (const auto* whole = size.get_if<int64_t>(); whole && is_known(*whole)) return *whole;
      return in_.problem("expected a size");
    }
    const std::string symbol = TRY(in_.name());
    return symbol.empty() ? kUnknown : reading_.symbols.try_emplace(symbol, graph_.new_symbol()).first->second;
  }

  Result<TensorType> parse_type_named(std::string_view element_type) {
    const std::optional<DType> dtype = dtype_named(element_type);
    if (!dtype) return in_.problem(cat("there is no type ", quoted(element_type)));
    TensorType type{*dtype};
    TRY(in_.expect('['));
    for (; !in_.accept(']'); in_.accept(',')) type.shape.push_back(TRY(parse_size()));
    TRY(check_shape_limits(type.shape));
    return type;
  }

  Result<TensorType> parse_annotation() {
    TRY(in_.expect(':'));
    return parse_type_named(TRY(in_.name()));
  }

  Status parse_input() {
    const Label label = TRY(parse_label());
    return define(label, graph_.add_input({}, TRY(parse_annotation())));
  }

  // A list of all values, or the one value that they all have.
  Result<Tensor> parse_values(const TensorType& type) {
    std::vector<Attribute> numbers;
    const bool is_list = in_.accept('[');
    if (!is_list) numbers.push_back(TRY(in_.number()));
    for (; is_list && !in_.accept(']'); in_.accept(',')) numbers.push_back(TRY(in_.number()));
    if (!is_static(type.shape) || (is_list && std::ssize(numbers) != element_count(type.shape))) {
      return in_.problem(cat("the values do not fit ", shape_text(type.shape)));
    }
    Tensor data(type);
    for (int64_t i = 0; i < data.size(); ++i) {
      const Attribute& number = numbers[is_list ? i : 0];
      if (const auto* whole = number.get_if<int64_t>()) data.set_int(i, *whole);
      if (const auto* real = number.get_if<double>()) data.set(i, *real);
    }
    return data;
  }

  Result<Tensor> take_stored(const TensorType& type) {
    Bytes& stored = *reading_.stored_weights;
    if (!is_static(type.shape) || byte_size(type) > static_cast<int64_t>(stored.size()))
      return in_.problem("the weights end before this one");
    const Tensor data(type, stored.slice(0, byte_size(type)));
    stored = stored.slice(data.bytes().size(), stored.size() - data.bytes().size());
    return data;
  }

  Status parse_weight() {
    const Label label = TRY(parse_label());
    const TensorType type = TRY(parse_annotation());
    if (reading_.stored_weights) return define(label, graph_.add_weight(TRY(take_stored(type))));
    if (in_.accept('=')) return define(label, graph_.add_weight(TRY(parse_values(type))));
    return define(label, graph_.add_unread_weight(reading_.unread_weights++, type, {}));
  }

  Status parse_output() {
    const Name name = TRY(in_.name());
    TRY(in_.expect('='));
    graph_.add_output(name, TRY(parse_reference()));
    return kOk;
  }

  Status parse_argument(OpSpec& spec) {
    const bool is_unknown = in_.accept('?');
    Word name = "X";
    if (!in_.is_next('%')) {
      name = Word::of(TRY(in_.name()));
      TRY(in_.expect('='));
    }
    if (in_.is_next('%')) {
      spec.inputs.push_back({SlotName::from_file(name), TRY(parse_reference())});
    } else {
      (is_unknown ? spec.unknown_attrs : spec.attrs).set(name, TRY(in_.value()));
    }
    return kOk;
  }

  // The type of an op that we do not know is in quotes.
  Result<OpSpec> parse_call() {
    const bool is_unknown = in_.is_next('"');
    const Word type = Word::of(TRY(in_.name()));
    const OpDef* def = is_unknown ? nullptr : find_op_named(type);
    if (!def && !is_unknown) return in_.problem(cat("there is no op ", quoted(type)));
    OpSpec spec{.type = def ? def->type : ops::unknown, .spelling = type};
    TRY(in_.expect('('));
    for (; !in_.accept(')'); in_.accept(',')) TRY(parse_argument(spec));
    return spec;
  }

  // Each is `type`, or `slot=type` for an op that we do not know.
  Status parse_result_types(Types& types, std::vector<Word>& slots) {
    do {
      std::string word = TRY(in_.name());
      if (in_.accept('=')) slots.push_back(Word::of(std::exchange(word, TRY(in_.name()))));
      types.push_back(TRY(parse_type_named(word)));
    } while (in_.accept(','));
    return kOk;
  }

  Result<Op*> add_known(OpSpec spec, const Types& written) {
    const Result<Op*> added = Builder(graph_).try_add(std::move(spec));
    if (!added) return in_.problem(added.problem().message);
    for (size_t i = 0; i < std::min(written.size(), (*added)->results.size()); ++i) {
      TensorType& inferred = (*added)->results[i]->type;
      if (inferred.dtype != written[i].dtype || !std::ranges::equal(inferred.shape, written[i].shape, may_equal)) {
        return in_.problem(cat("the result is ", dtype_name(inferred.dtype), shape_text(inferred.shape)));
      }
      // The text may know more than the op's rule, such as that two open sizes are equal.
      for (size_t axis = 0; axis < inferred.shape.size(); ++axis) {
        if (written[i].shape[axis] != kUnknown) inferred.shape[axis] = written[i].shape[axis];
      }
    }
    return *added;
  }

  Status parse_op() {
    std::vector<Label> labels{TRY(parse_label())};
    while (in_.accept(',')) labels.push_back(TRY(parse_label()));
    TRY(in_.expect('='));
    const bool is_fused = in_.accept("fused");
    OpSpec spec = TRY(parse_call());
    Types types;
    std::vector<Word> slots;
    if (in_.accept(':')) TRY(parse_result_types(types, slots));
    while (in_.accept('{')) {
      if (++reading_.depth > limits::kBlockDepth) return in_.problem("its blocks are nested too deeply");
      TRY(GraphParser(*spec.blocks.emplace_back(graph_.new_block()), reading_).parse());
      TRY(in_.expect('}'));
      --reading_.depth;
    }
    Op* op = spec.type == ops::unknown ? graph_.add_op(std::move(spec), nullptr, types)
                                       : TRY(add_known(std::move(spec), types));
    if (op->results.size() != labels.size()) return in_.problem(cat("the op has ", op->results.size(), " results"));
    op->fused = is_fused;
    if (!op->def) {
      slots.resize(labels.size(), "Out");
      op->result_slots = std::move(slots);
    }
    for (size_t i = 0; i < labels.size(); ++i) TRY(define(labels[i], op->results[i]));
    return kOk;
  }

  Graph& graph_;
  Reading& reading_;
  Scanner& in_;
  std::map<Label, Value*> values_;
};

Result<Graph> parse_into(Graph graph, Reading& reading) {
  TRY(GraphParser(graph, reading).parse());
  if (!reading.scanner.is_at_end()) return reading.scanner.problem("no block is open");
  return graph;
}

}  // namespace

Result<Graph> parse_graph(std::string_view text) {
  Reading reading{Scanner(text)};
  return parse_into({}, reading);
}

Result<Graph> parse_stored_graph(std::string_view text, const Bytes& weights, const Graph& neighbour) {
  Reading reading{.scanner = Scanner(text), .stored_weights = weights};
  Graph graph = TRY(parse_into(std::move(*neighbour.new_block()), reading));
  if (reading.stored_weights->size() > 0) return reading.scanner.problem("there are more weights than it lists");
  return graph;
}

}  // namespace pdopt
