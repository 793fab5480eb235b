#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

namespace pdopt {

// A shared run of bytes. Copies and slices are views: weights stay in the buffer that their file arrived in.
class Bytes {
 public:
  Bytes() = default;

  static Bytes zeroed(size_t size) { return {std::shared_ptr<uint8_t[]>(new uint8_t[size]()), 0, size}; }
  // For a caller that writes every byte. They start at a cache line, which suits the tuned kernels.
  static Bytes to_be_filled(size_t size) {
    constexpr size_t kLine = 64;
    const std::shared_ptr<uint8_t[]> buffer(new uint8_t[size + kLine]);
    return {buffer, -reinterpret_cast<uintptr_t>(buffer.get()) % kLine, size};
  }
  // Of memory that someone else owns, and keeps for as long as these are used.
  static Bytes borrowed(uint8_t* data, size_t size) { return {{std::shared_ptr<uint8_t[]>(), data}, 0, size}; }

  static Bytes copy_of(std::string_view text) {
    Bytes bytes = to_be_filled(text.size());
    if (!text.empty()) std::memcpy(bytes.mutable_data(), text.data(), text.size());
    return bytes;
  }

  Bytes slice(size_t offset, size_t size) const { return {buffer_, offset_ + offset, size}; }
  bool is_borrowed() const { return buffer_.use_count() == 0; }
  size_t size() const { return size_; }
  const uint8_t* data() const { return buffer_.get() + offset_; }
  // Only for whoever allocated the bytes, before sharing them.
  uint8_t* mutable_data() { return buffer_.get() + offset_; }
  std::string_view text() const { return {reinterpret_cast<const char*>(data()), size_}; }

 private:
  Bytes(std::shared_ptr<uint8_t[]> buffer, size_t offset, size_t size)
      : buffer_(std::move(buffer)), offset_(offset), size_(size) {}

  std::shared_ptr<uint8_t[]> buffer_;
  size_t offset_ = 0;
  size_t size_ = 0;
};

}  // namespace pdopt
