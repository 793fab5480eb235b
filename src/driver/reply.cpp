#include "driver/reply.h"

#include "driver/response_json.h"

namespace pdopt {

Reply reply_of(Response response) {
  std::string json = response_json(response);
  return {std::move(json), std::move(response.files), std::move(response.session)};
}

Reply serve_with(std::string_view options_json, Request request,
                 Result<Reply> (*dispatch)(const Json& options, Request& request)) {
  request.names = std::make_shared<NamePool>();
  const NamePool::Use use(*request.names);
  const Result<rapidjson::Document> options = parse_json(options_json);
  if (!options) return reply_of({.diagnostics = {options.problem()}});
  for (const Json& file : elements(member(&*options, "files"))) {
    request.files.sizes.emplace(as_string(member(&file, "name")).value_or(""),
                                as_int(member(&file, "size")).value_or(0));
  }
  request.entry = as_string(member(&*options, "entry")).value_or("");
  Result<Reply> reply = dispatch(*options, request);
  return reply ? std::move(*reply) : reply_of({.diagnostics = {reply.problem()}});
}

}  // namespace pdopt
