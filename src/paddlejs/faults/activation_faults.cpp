// The activations that the runtime can run, as an op of their own or fused onto another.
#include <algorithm>
#include <array>
#include <cmath>

#include "paddlejs/faults/site.h"

namespace pdopt::paddlejs {
namespace {

Fault zero_fault(Word key, const Attributes& attrs, std::initializer_list<Word> names) {
  if (std::ranges::none_of(names, [&](Word name) { return attrs.get_or(name, 1.0) == 0; })) return std::nullopt;
  return wrong(cat("the runtime takes a zero in ", key, "'s attributes for a missing value"));
}

Fault hard_sigmoid_fault(const Attributes& attrs) { return zero_fault("hard_sigmoid", attrs, {"slope", "offset"}); }
Fault pow_fault(const Attributes& attrs) { return zero_fault("pow", attrs, {"factor"}); }

Fault relu6_fault(const Attributes& attrs) {
  return attrs.find("threshold") ? std::nullopt : Fault(wrong("the runtime needs relu6's threshold"));
}

Fault leaky_relu_fault(const Attributes& attrs) {
  return attrs.get_or("alpha", 2.0) > 1 ? Fault(wrong("the runtime needs an alpha of at most 1")) : std::nullopt;
}

struct Activation {
  Word key;
  // The function that it defines in a shader, which cannot define one twice. Empty if it is written inline.
  Word function;
  Fault (*find_fault)(const Attributes& attrs) = nullptr;
  bool is_idempotent = false;
  Word function_with_bias_first;
  bool old_runtime_fuses = true;
};

constexpr std::array kActivations = std::to_array<Activation>({
    {.key = "relu", .function = "relu", .is_idempotent = true},
    {"prelu", "relu"},
    {.key = "relu6", .function = "relu6", .find_fault = relu6_fault, .is_idempotent = true},
    {"leakyRelu", "leakyRelu", leaky_relu_fault},
    {.key = "scale", .function = "scale", .function_with_bias_first = "scale with the bias first"},
    {"sigmoid", "sigmoid"},
    {"hard_sigmoid", "hard_sigmoid", hard_sigmoid_fault},
    {"pow", "pow", pow_fault},
    {.key = "exp", .function = "exp", .old_runtime_fuses = false},
    {.key = "hard_swish", .old_runtime_fuses = false},
    {.key = "dropout", .old_runtime_fuses = false},
});

const Activation* find_activation(Word key) {
  const auto found = std::ranges::find(kActivations, key, &Activation::key);
  return found == kActivations.end() ? nullptr : &*found;
}

Word function_of(const Activation* activation, const Attributes& attrs) {
  if (!activation) return {};
  const bool has_bias_first = !activation->function_with_bias_first.empty() && !attrs.get_or("bias_after_scale", true);
  return has_bias_first ? activation->function_with_bias_first : activation->function;
}

Fault attributes_fault(const Activation* activation, const Attributes& attrs) {
  if (Fault fault = activation && activation->find_fault ? activation->find_fault(attrs) : std::nullopt) return fault;
  for (const Word name : Words{"scale", "bias", "threshold"}) {
    if (lacks_decimal_point(attrs.find(name)) && std::abs(attrs.get_or(name, 0.0)) > INT32_MAX) {
      return wrong(cat("its ", name, " overflows, as the runtime writes it into the shader as an integer"));
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_idempotent(const FusedActivation& fused) {
  const Activation* activation = find_activation(fused.key);
  return activation && activation->is_idempotent;
}

bool old_runtime_fuses(const FusedActivation& fused) {
  const Activation* activation = find_activation(fused.key);
  return activation && activation->old_runtime_fuses;
}

Fault activation_fault(const Site& site) { return attributes_fault(find_activation(site.op.type), site.op.attrs); }

Fault fused_fault(const Site& site) {
  if (site.op.fused.empty()) return std::nullopt;
  std::vector<Word> functions{function_of(find_activation(site.op.type), site.op.attrs)};
  for (const auto& [key, attrs] : site.op.fused) {
    const Activation* activation = find_activation(key);
    if (Fault fault = attributes_fault(activation, attrs)) return fault;
    const Word function = function_of(activation, attrs);
    if (!activation || (!function.empty() && std::ranges::count(functions, function) > 0)) {
      return refused(cat("its shader does not compile with ", quoted(key), " fused onto it"));
    }
    functions.push_back(function);
  }
  return std::nullopt;
}

}  // namespace pdopt::paddlejs
