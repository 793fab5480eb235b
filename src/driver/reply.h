// What every module does around a command: the options come in as JSON, and the response goes out as JSON.
#pragma once

#include "base/json.h"
#include "driver/request.h"

namespace pdopt {

struct Reply {
  std::string json;
  OutputFiles files;
  std::shared_ptr<Session> session;
};

Reply reply_of(Response response);

// Gives the request its pool of names and its list of files, and then has `dispatch` answer it.
Reply serve_with(std::string_view options_json, Request request,
                 Result<Reply> (*dispatch)(const Json& options, Request& request));

}  // namespace pdopt
