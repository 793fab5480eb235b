#include "paddle/file_kind.h"

#include <algorithm>

#include "paddle/pdmodel.h"
#include "paddle/weights/tensor_stream.h"

namespace pdopt::paddle {
namespace {

constexpr int64_t kTellingBytes = 512;

bool starts_like_archive(std::string_view start) {
  constexpr size_t kTarMagicOffset = 257;
  for (const std::string_view magic : {"PK\x03\x04", "\x1F\x8B\x08", "BZh", "\3757zXZ", "7z\xBC\xAF", "Rar!"}) {
    if (start.starts_with(magic)) return true;
  }
  const bool is_binary = start.find('\0') != std::string_view::npos;
  return is_binary && start.size() > kTarMagicOffset && start.substr(kTarMagicOffset).starts_with("ustar");
}

bool starts_like_pickle(std::string_view start) {
  return start.size() > 2 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5;
}

// The format's version in two bytes, then the optimizer's as 16 bytes of padded text.
bool starts_like_lite(std::string_view start) {
  if (start.size() < 26 || (start[0] != 1 && start[0] != 2) || start[1] != 0) return false;
  const std::string_view version = start.substr(2, 16).substr(0, start.substr(2).find('\0'));
  return version.size() >= 3 && std::ranges::all_of(version, [](char letter) { return letter > ' ' && letter <= 'z'; });
}

// The format's version, and then the producer's name, a later field of text, or the graph.
bool starts_like_onnx(std::string_view start) {
  constexpr char kFarFutureVersion = 32;
  return start.size() > 3 && start[0] == '\x08' && start[1] >= 3 && start[1] < kFarFutureVersion &&
         std::string_view("\x12\x1A\x22\x32\x3A").find(start[2]) != std::string_view::npos;
}

// The length of a JSON header in eight bytes, and then the header.
bool starts_like_safetensors(std::string_view start) {
  return start.size() > 10 && start.substr(4, 6) == std::string_view("\0\0\0\0{\"", 6);
}

bool starts_like_pir(std::string_view start) {
  const size_t key = start.find("\"base_code\"");
  return key != std::string_view::npos && key == start.find_first_not_of("\xEF\xBB\xBF{ \t\r\n");
}

}  // namespace

FileKind kind_of_content(std::string_view name, std::string_view start) {
  start = start.substr(0, kTellingBytes);
  if (starts_like_safetensors(start) || name.ends_with(".safetensors")) return FileKind::kSafetensors;
  if (starts_like_pdmodel(start)) return FileKind::kPdmodel;
  if (starts_like_pir(start)) return FileKind::kPir;
  if (starts_like_onnx(start)) return FileKind::kOnnx;
  if (starts_like_tensor(start)) return FileKind::kParameters;
  if (starts_like_archive(start)) return FileKind::kArchive;
  // An export leaves a pickle too, as .pdiparams.info.
  if (starts_like_pickle(start)) return name.ends_with(".info") ? FileKind::kOther : FileKind::kCheckpoint;
  if (starts_like_lite(start) || name.ends_with(".nb")) return FileKind::kLite;
  return name.ends_with(".pdparams") ? FileKind::kCheckpoint : FileKind::kOther;
}

FileKind kind_of_file(const InputFiles& files, const std::string& name) {
  if (!files.has(name)) return FileKind::kOther;
  // It may be an earlier output, and a file that was read counts as input, which is never overwritten.
  if (name.ends_with(".onnx") || name.ends_with(".ONNX")) return FileKind::kOnnx;
  const Result<Bytes> start = files.read_part(name, 0, std::min(files.sizes.at(name), kTellingBytes));
  return start ? kind_of_content(name, start->text()) : FileKind::kOther;
}

Diagnostic explain_kind(FileKind kind) {
  const std::string wanted = "the inference model: a .pdmodel or .json file with its .pdiparams.";
  switch (kind) {
    case FileKind::kArchive:
      return error("archive", "this is an archive", "Extract it, and give the folder that holds the model.");
    case FileKind::kCheckpoint:
      return error("training-checkpoint", "this is a training checkpoint, not an inference model",
                   cat("Export it with paddle.jit.save or your toolkit's export script, or download ", wanted));
    case FileKind::kSafetensors:
      return error(
          "safetensors", "this holds weights for the Transformers library, and no graph",
          cat("Take the download of the same name without \"_safetensors\", or the one that ends in \"_onnx\". "
              "The first has ",
              wanted));
    case FileKind::kLite:
      return error("paddle-lite", "this is a Paddle-Lite model, which is compiled for one kind of device",
                   cat("Give what it was made from, ", wanted));
    default:
      return error("no-model", "this file holds a Paddle model's weights, but not its graph",
                   "Give the .pdmodel, .json or __model__ file that came with it.");
  }
}

std::string_view base_name(std::string_view name) { return name.substr(name.rfind('/') + 1); }

std::string stem_of(std::string_view name) {
  const std::string_view base = base_name(name);
  return cat(folder_of(name), base.substr(0, base.rfind('.')));
}

bool is_litter(std::string_view name) {
  return base_name(name).starts_with('.') || name.find("__MACOSX/") != std::string_view::npos;
}

}  // namespace pdopt::paddle
