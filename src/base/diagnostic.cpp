#include "base/diagnostic.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace pdopt {

namespace {

Diagnostic with_severity(Severity severity, DiagnosticId id, std::string_view message, std::string_view hint) {
  Diagnostic diagnostic;
  diagnostic.id = id;
  diagnostic.message = message;
  diagnostic.hint = hint;
  diagnostic.severity = severity;
  return diagnostic;
}

}  // namespace

Diagnostic::Diagnostic() = default;
Diagnostic::Diagnostic(const Diagnostic&) = default;
Diagnostic::Diagnostic(Diagnostic&&) noexcept = default;
Diagnostic& Diagnostic::operator=(const Diagnostic&) = default;
Diagnostic& Diagnostic::operator=(Diagnostic&&) noexcept = default;
Diagnostic::~Diagnostic() = default;

Diagnostic Diagnostic::with(const Remedy& remedy) const {
  Diagnostic copy = *this;
  copy.remedies.push_back(remedy);
  return copy;
}

Diagnostic Diagnostic::noting(std::string_view name, const Datum& value) const {
  Diagnostic copy = *this;
  copy.values.add(name, value);
  return copy;
}

Diagnostic error(DiagnosticId id, std::string_view message, std::string_view hint) {
  return with_severity(Severity::kError, id, message, hint);
}

Diagnostic warning(DiagnosticId id, std::string_view message, std::string_view hint) {
  return with_severity(Severity::kWarning, id, message, hint);
}

Diagnostic info(DiagnosticId id, std::string_view message, std::string_view hint) {
  return with_severity(Severity::kInfo, id, message, hint);
}

Diagnostic limit_exceeded(std::string_view message, const Datum& limit) {
  return error("limit-exceeded", message).noting("limit", limit);
}

Diagnostic in_file(std::string_view file, Diagnostic diagnostic) {
  if (!diagnostic.file.empty()) return diagnostic;
  diagnostic.file = file;
  diagnostic.message = cat(file, ": ", diagnostic.message);
  return diagnostic;
}

Diagnostic in_op(std::string_view type, std::string_view result, Diagnostic diagnostic) {
  diagnostic.op = type;
  if (diagnostic.tensor.empty()) diagnostic.tensor = result;
  diagnostic.message =
      cat(type, result.empty() ? "" : cat(" (writing ", quoted(result), ")"), ": ", diagnostic.message);
  return diagnostic;
}

Diagnostic in_tensor(std::string_view tensor, Diagnostic diagnostic) {
  diagnostic.tensor = tensor;
  diagnostic.message = cat("the tensor ", quoted(tensor), ": ", diagnostic.message);
  return diagnostic;
}

Diagnostic about_tensor(std::string_view tensor, Diagnostic diagnostic) {
  diagnostic.tensor = tensor;
  return diagnostic;
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& each) { return each.severity == Severity::kError; });
}

void internal_error(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::abort();
}

}  // namespace pdopt
