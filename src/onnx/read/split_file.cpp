#include "onnx/read/split_file.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>

namespace pdopt::from_onnx {
namespace {

namespace io = google::protobuf::io;
using Wire = google::protobuf::internal::WireFormatLite;

// Smaller values stay in their messages.
constexpr int kLeastSplitBytes = 1024;

class FileStream final : public io::CopyingInputStream {
 public:
  FileStream(const InputFiles& files, const std::string& name)
      : files_(files), name_(name), size_(files.sizes.at(name)) {}

  int Read(void* buffer, int most) override {
    const int64_t start = position_;
    const std::optional<Bytes> bytes = read(start, Skip(most));
    if (bytes) std::ranges::copy(bytes->text(), static_cast<char*>(buffer));
    return bytes ? static_cast<int>(bytes->size()) : -1;
  }

  int Skip(int most) override {
    const auto count = static_cast<int>(std::min<int64_t>(most, size_ - position_));
    position_ += count;
    return count;
  }

  std::optional<Bytes> read(int64_t start, int64_t count) {
    const Result<Bytes> bytes = files_.read_part(name_, start, count);
    if (!bytes) problem = bytes.problem();
    return bytes ? std::optional(*bytes) : std::nullopt;
  }

  std::optional<Diagnostic> problem;

 private:
  const InputFiles& files_;
  const std::string& name_;
  int64_t size_;
  int64_t position_ = 0;
};

// Merges the fields up to the stream's limit into `message`, but for those of one number. `read_own` reads each of
// those, within a limit of its own.
bool merge_all_but(io::CodedInputStream& in, google::protobuf::MessageLite& message, int number,
                   const std::function<bool()>& read_own) {
  std::string others;
  {
    io::StringOutputStream stream(&others);
    io::CodedOutputStream out(&stream);
    while (in.BytesUntilLimit() > 0) {
      const uint32_t tag = in.ReadTag();
      if (tag != Wire::MakeTag(number, Wire::WIRETYPE_LENGTH_DELIMITED)) {
        if (!Wire::SkipField(&in, tag, &out)) return false;
        continue;
      }
      int size = 0;
      if (!in.ReadVarintSizeAsInt(&size) || size > in.BytesUntilLimit()) return false;
      const io::CodedInputStream::Limit outer = in.PushLimit(size);
      if (!read_own()) return false;
      in.PopLimit(outer);
    }
  }
  return message.MergeFromString(others);
}

}  // namespace

Result<bool> parse_split(const InputFiles& files, const std::string& name, ModelProto& model, SplitValues& values) {
  FileStream file(files, name);
  io::CopyingInputStreamAdaptor stream(&file);
  io::CodedInputStream in(&stream);
  in.PushLimit(static_cast<int>(files.sizes.at(name)));
  const auto read_raw_data = [&](TensorProto& tensor) {
    const int size = in.BytesUntilLimit();
    values.erase(&tensor);
    if (size < kLeastSplitBytes) return in.ReadString(tensor.mutable_raw_data(), size);
    const std::optional<Bytes> bytes = file.read(in.CurrentPosition(), size);
    if (bytes) values[&tensor] = *bytes;
    return bytes && in.Skip(size);
  };
  const auto read_initializer = [&] {
    TensorProto& tensor = *model.mutable_graph()->add_initializer();
    return merge_all_but(in, tensor, TensorProto::kRawDataFieldNumber, [&] { return read_raw_data(tensor); });
  };
  const bool is_whole = merge_all_but(in, model, ModelProto::kGraphFieldNumber, [&] {
    return merge_all_but(in, *model.mutable_graph(), GraphProto::kInitializerFieldNumber, read_initializer);
  });
  if (file.problem) return *file.problem;
  return is_whole;
}

}  // namespace pdopt::from_onnx
