#include "verify/pictures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ops/seeded_input.h"

namespace pdopt {
namespace {

uint32_t scrambled(int64_t a, int64_t b) {
  auto bits = static_cast<uint32_t>(a * 73856093 + b * 19349663 + 83492791);
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 15)) * 2654435761U;
  return bits >> 8;
}

// From -1 to 1.
double shade_of(int64_t x, int64_t y, int64_t salt) { return scrambled(scrambled(x, y), salt) % 201 / 100.0 - 1; }

// The letters "abcdeghklmnoprstuvwyAET0247", between commas. A letter is a few strokes, and a stroke is a line through
// points. A point is two digits, x and y, with the baseline at 7.
constexpr std::string_view kLetters =
    "0312324347 44140506173746,0007 0312324346371706,4332120306173746,4047 4332120306173746,04444332120306173746,"
    "4248391908 4332120306173746,0007 0312324347,0007 3205 1437,0007,0207 0312223337 3342526367,0207 0312324347,"
    "123243463717060312,0209 0312324346371706,0207 04132232,43321203143546371706,10162737 0232,0206173746 4247,022742,"
    "0217325762,0227 42271909,073067 1555,40000747 0333,0060 3037,103041463717060110,01103041430747,37300545,004017";

// How much ink each pixel of a printed page holds, from 0 to 1.
class Page {
 public:
  // Pages are numbered from 1, and the text runs on from one to the next.
  Page(int64_t width, int64_t height, uint32_t number) : width_(width), height_(height), ink_(width * height) {
    constexpr int64_t kLineHeight = 48;
    const std::vector<std::string_view> letters = words_of(kLetters, ',');
    const int64_t lines = (height + kLineHeight - 1) / kLineHeight;
    for (int64_t line = (number - 1) * lines; line < number * lines; ++line) {
      unit_ = line % 2 == 0 ? 3 : 2.3;
      Point corner{6, static_cast<double>(line % lines * kLineHeight) + 11};
      for (int64_t count = 1; corner.x < static_cast<double>(width); ++count) {
        corner.x += draw_letter(letters[scrambled(line, count) % letters.size()], corner);
        corner.x += unit_ * (count % 5 == 0 ? 5 : 2);
      }
    }
  }

  double shade(int64_t x, int64_t y) const { return 1 - 2 * ink_[y * width_ + x]; }

 private:
  struct Point {
    double x, y;
  };

  // Gives its width.
  double draw_letter(std::string_view letter, Point corner) {
    double width = 0;
    for (const std::string_view stroke : words_of(letter)) {
      const auto point = [&](size_t at) {
        width = std::max(width, unit_ * (stroke[at] - '0'));
        return Point{corner.x + unit_ * (stroke[at] - '0'), corner.y + unit_ * (stroke[at + 1] - '0')};
      };
      for (size_t at = 2; at < stroke.size(); at += 2) draw_line(point(at - 2), point(at));
    }
    return width;
  }

  void draw_line(Point from, Point to) {
    constexpr int kDots = 32;
    for (int dot = 0; dot <= kDots; ++dot) {
      draw_dot({from.x + (to.x - from.x) * dot / kDots, from.y + (to.y - from.y) * dot / kDots});
    }
  }

  // Its rim is grey, as that of real print is.
  void draw_dot(Point centre) {
    for (int64_t y = to_int(centre.y) - 2; y < std::min(to_int(centre.y) + 3, height_); ++y) {
      for (int64_t x = to_int(centre.x) - 2; x < std::min(to_int(centre.x) + 3, width_); ++x) {
        const double across = static_cast<double>(x) - centre.x;
        const double down = static_cast<double>(y) - centre.y;
        const double cover = std::min(unit_ / 2 + 0.4 - std::sqrt(across * across + down * down), 1.0);
        ink_[y * width_ + x] = std::max(ink_[y * width_ + x], static_cast<float>(cover));
      }
    }
  }

  int64_t width_;
  int64_t height_;
  std::vector<float> ink_;
  double unit_ = 0;  // The pixels in one step of a letter's grid.
};

double patch_shade(int64_t x, int64_t y, int64_t channel) {
  // Rows of patches are shifted against each other like bricks, and the whole wall leans.
  const int64_t row = (4 * y + x) / 90;
  return shade_of((5 * x + 2 * y + 67 * row) / 170, row, channel);
}

// Noise that is smoothed over ever smaller cells, and ever fainter, has the spectrum of a photograph.
double cloud_shade(int64_t x, int64_t y, int64_t salt) {
  double shade = 0;
  double strength = 0.6;
  for (int64_t cell = 64; cell > 0; cell /= 4, strength /= 2.5) {
    const auto share = [&](int64_t position) {
      return static_cast<double>(position % cell) / static_cast<double>(cell);
    };
    const auto along = [&](int64_t row) {
      return std::lerp(shade_of(x / cell, row, salt + cell), shade_of(x / cell + 1, row, salt + cell), share(x));
    };
    shade += strength * std::lerp(along(y / cell), along(y / cell + 1), share(y));
  }
  return shade;
}

// The channels share most of their light.
double photo_shade(int64_t x, int64_t y, int64_t channel) {
  return std::clamp(1.2 * cloud_shade(x, y, 0) + 0.4 * cloud_shade(x, y, 100 * (channel + 1)), -1.0, 1.0);
}

void paint(Picture picture, Tensor& image, uint32_t seed) {
  const int64_t height = image.shape()[2];
  const int64_t width = image.shape()[3];
  const Page page(width, height, seed);
  const std::span<float> values = image.mutable_floats();
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    const int64_t x = i % width;
    const int64_t y = i / width % height;
    const int64_t channel = i / width / height;
    Picture here = picture;
    if (picture == Picture::kMixed) {
      const bool is_print = x < width * 2 / 3 && y < std::max<int64_t>(height / 2, 96);
      here = is_print ? Picture::kPrint : scrambled(x / 24, y / 24) % 2 == 0 ? Picture::kEdges : Picture::kWaves;
    }
    if (here == Picture::kWaves) continue;
    values[i] = static_cast<float>(here == Picture::kPrint   ? page.shade(x, y)
                                   : here == Picture::kEdges ? patch_shade(x, y, channel)
                                                             : photo_shade(x, y, channel));
  }
}

}  // namespace

std::string_view picture_name(Picture picture) {
  constexpr std::array kNames{"waves", "mixed", "print", "edges", "photo", "bright"};
  return kNames[static_cast<size_t>(picture)];
}

Tensor painted(Picture picture, const TensorType& type, uint32_t seed) {
  constexpr int64_t kSmallestSide = 16;
  constexpr uint32_t kSeedsOfAKind = 1000;
  const Shape& shape = type.shape;
  Tensor tensor = seeded_input(type, seed + kSeedsOfAKind * static_cast<uint32_t>(picture));
  if (picture == Picture::kWaves || type.dtype != DType::kFloat32 || tensor.size() == 0) return tensor;
  if (rank(shape) == 4 && std::min(shape[2], shape[3]) >= kSmallestSide) paint(picture, tensor, seed);
  if (picture == Picture::kBright) {
    for (float& value : tensor.mutable_floats()) value = 0.55F + 0.45F * value;
  }
  return tensor;
}

}  // namespace pdopt
