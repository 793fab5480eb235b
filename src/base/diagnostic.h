// Problems as data, and the Result type that carries them: the core is built without exceptions.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/diagnostic_id.h"
#include "base/remedy.h"
#include "base/strings.h"

namespace pdopt {

enum class Severity : uint8_t { kError, kWarning, kInfo };

struct Diagnostic {
  DiagnosticId id = "internal-error";
  std::string message;  // What is wrong.
  std::string hint;     // Advice that is not a matter of options. It names no option and no flag.
  Severity severity = Severity::kError;
  std::string file;
  std::string op;  // The op's type.
  std::string tensor;
  std::optional<bool> fixable;   // Set by `check`: whether optimizing mends it.
  std::vector<Remedy> remedies;  // Alternatives, the best first.
  Datum values;                  // The facts of the message that a program may need, by name.

  // Defined once, out of line: every TRY would otherwise carry the code that copies and frees all of these.
  Diagnostic();
  Diagnostic(const Diagnostic&);
  Diagnostic(Diagnostic&&) noexcept;
  Diagnostic& operator=(const Diagnostic&);
  Diagnostic& operator=(Diagnostic&&) noexcept;
  ~Diagnostic();

  // These chain: `error(...).with(remedy::write_onnx()).noting("limit", 4096)`.
  [[gnu::cold]] Diagnostic with(const Remedy& remedy) const;
  [[gnu::cold]] Diagnostic noting(std::string_view name, const Datum& value) const;
};

using Diagnostics = std::vector<Diagnostic>;

// Cold, so that the code that leads up to them is compiled for size.
[[gnu::cold]] Diagnostic error(DiagnosticId id, std::string_view message, std::string_view hint = {});
[[gnu::cold]] Diagnostic warning(DiagnosticId id, std::string_view message, std::string_view hint = {});
[[gnu::cold]] Diagnostic info(DiagnosticId id, std::string_view message, std::string_view hint = {});

[[gnu::cold]] Diagnostic limit_exceeded(std::string_view message, const Datum& limit);

// Says where the problem is, both in the fields and at the start of the message.
[[gnu::cold]] Diagnostic in_file(std::string_view file, Diagnostic diagnostic);
[[gnu::cold]] Diagnostic in_op(std::string_view type, std::string_view result, Diagnostic diagnostic);
[[gnu::cold]] Diagnostic in_tensor(std::string_view tensor, Diagnostic diagnostic);
// Only sets the field: the message already names the tensor.
[[gnu::cold]] Diagnostic about_tensor(std::string_view tensor, Diagnostic diagnostic);

bool has_errors(const Diagnostics& diagnostics);

// For broken invariants, never for bad input. The JavaScript wrapper reports it and starts a new instance.
[[noreturn]] void internal_error(const std::string& message);

template <typename T>
class [[nodiscard]] Result {
 public:
  template <typename U = T>
    requires std::convertible_to<U&&, T>
  Result(U&& value) : value_(std::forward<U>(value)) {}
  [[gnu::cold]] Result(const Diagnostic& problem) : problem_(std::make_unique<Diagnostic>(problem)) {}

  explicit operator bool() const { return value_.has_value(); }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  const Diagnostic& problem() const { return *problem_; }

 private:
  std::optional<T> value_;
  std::unique_ptr<Diagnostic> problem_;  // A pointer keeps the successful case small.
};

using Status = Result<std::monostate>;
inline constexpr std::monostate kOk;

}  // namespace pdopt

// Gives the value of a Result, or returns its problem from the enclosing function.
#define TRY(...)                        \
  ({                                    \
    auto tried = (__VA_ARGS__);         \
    if (!tried) return tried.problem(); \
    std::move(*tried);                  \
  })
