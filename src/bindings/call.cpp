#include "bindings/call.h"

#include <emscripten/bind.h>

#include "driver/session.h"

namespace pdopt {

using emscripten::val;

val view_of(const Bytes& bytes) { return val(emscripten::typed_memory_view(bytes.size(), bytes.data())); }

std::string call(Reply (*serve)(std::string_view, Request), const std::string& options_json, const val& host) {
  Request request;
  request.files.read_part = [&](const std::string& name, int64_t start, int64_t size) -> Result<Bytes> {
    const Bytes bytes = Bytes::to_be_filled(size);
    const val failure = host.call<val>("read", name, static_cast<double>(start), view_of(bytes));
    if (failure.isString()) return in_file(name, error("unreadable-file", failure.as<std::string>()));
    return bytes;
  };
  request.progress = [&](std::string_view stage, int64_t done, int64_t total) {
    host.call<void>("progress", std::string(stage), static_cast<double>(done), static_cast<double>(total));
  };
  if (const auto length = host["sampleLength"].as<uint32_t>(); length > 0) {
    host.call<void>("readSample", view_of(request.samples.emplace_back(TensorType{DType::kFloat32, {length}}).bytes()));
  }
  const Reply reply = serve(options_json, std::move(request));
  for (const OutputFile& file : reply.files) {
    host.call<void>("beginFile", file.name, static_cast<double>(file.size()));
    for (const Bytes& piece : file.pieces) host.call<void>("append", view_of(piece));
  }
  if (!reply.files.empty()) host.call<void>("endFiles", view_of({}));
  if (reply.session) host.call<void>("opened", reply.session);
  return reply.json;
}

}  // namespace pdopt
