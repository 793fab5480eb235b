// Most changes to the bytes of a JSON file end in the parser. This mutator changes whole values instead, so that its
// models reach the passes. It leaves some of the work, and all that does not parse, to libFuzzer's own.
#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "base/json.h"
#include "harness.h"
#include "ops/op_def.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

namespace pdopt::fuzz {
namespace {

constexpr std::array kEdgeIntegers = std::to_array<int64_t>({0,
                                                             1,
                                                             2,
                                                             3,
                                                             4,
                                                             5,
                                                             7,
                                                             64,
                                                             -1,
                                                             -2,
                                                             -5,
                                                             4097,
                                                             65536,
                                                             1 << 24,
                                                             INT32_MAX,
                                                             INT32_MIN,
                                                             int64_t{1} << 32,
                                                             INT64_MAX,
                                                             INT64_MIN,
                                                             kFirstSymbol});
constexpr std::array kEdgeReals = std::to_array<double>({0.5, -0.5, 1e-40, 1e9, -1e9, 1e39, -1e308});

class JsonMutator {
 public:
  JsonMutator(rapidjson::Document& document, unsigned seed) : document_(document), random_(seed) {}

  void mutate() {
    std::vector<Json*> values{&document_};
    for (size_t next = 0; next < values.size(); ++next) {
      Json& value = *values[next];
      if (value.IsArray()) {
        for (Json& element : value.GetArray()) values.push_back(&element);
      } else if (value.IsObject()) {
        for (auto& entry : value.GetObject()) values.push_back(&entry.value);
      }
    }
    Json& target = *any_of(values);
    if (!one_in(16)) std::erase_if(values, [&](const Json* each) { return each->GetType() != target.GetType(); });
    if (target.IsInt64() && one_in(3)) return resize(values, target.GetInt64(), any_of(kEdgeIntegers));
    Json other(*any_of(values), document_.GetAllocator());
    if (one_in(4) || !vary(target, other)) target = other;
  }

 private:
  bool one_in(size_t chances) { return random_() % chances == 0; }

  template <typename List>
  const List::value_type& any_of(const List& list) {
    return list[random_() % list.size()];
  }

  // A size stands in many places, which must agree if the model is to be read.
  static void resize(const std::vector<Json*>& values, int64_t from, int64_t to) {
    for (Json* value : values) {
      if (value->IsInt64() && value->GetInt64() == from) value->SetInt64(to);
    }
  }

  Json text(std::string_view content) {
    return {content.data(), static_cast<rapidjson::SizeType>(content.size()), document_.GetAllocator()};
  }

  // `other` is a copy of some value of the file, most often of the same type.
  bool vary(Json& value, Json& other) {
    if (value.IsBool()) {
      value.SetBool(!value.GetBool());
    } else if (value.IsNumber()) {
      one_in(8) ? value.SetDouble(any_of(kEdgeReals)) : value.SetInt64(any_of(kEdgeIntegers));
    } else if (value.IsString() && find_op_named(Word::of(*as_string(&value)))) {
      value = text(name_of(any_of(all_ops())->type).text());
    } else if (value.IsArray()) {
      vary_list(value, other);
    } else if (value.IsObject()) {
      vary_object(value, other);
    } else {
      return false;
    }
    return true;
  }

  void vary_list(Json& list, Json& other) {
    if (!list.Empty() && one_in(2)) {
      list.Erase(list.Begin() + random_() % list.Size());
    } else if (other.IsArray() && !other.Empty()) {
      list.PushBack(other[random_() % other.Size()], document_.GetAllocator());
    }
  }

  void vary_object(Json& object, Json& other) {
    const auto any_member = [&](Json& from) { return from.MemberBegin() + random_() % from.MemberCount(); };
    if (!object.ObjectEmpty() && one_in(2)) {
      object.EraseMember(any_member(object));
    } else if (other.IsObject() && !other.ObjectEmpty()) {
      const auto entry = any_member(other);
      object.AddMember(entry->name, entry->value, document_.GetAllocator());
    }
  }

  rapidjson::Document& document_;
  std::minstd_rand random_;
};

}  // namespace
}  // namespace pdopt::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  using namespace pdopt;
  NamePool names;
  const NamePool::Use use(names);
  const std::string_view input = fuzz::text_of(data, size);
  const std::string_view model = input.substr(0, input.find(fuzz::kSeparator));
  Result<rapidjson::Document> document = parse_json(model);
  if (!document || seed % 8 == 0) return LLVMFuzzerMutate(data, size, room);
  fuzz::JsonMutator(*document, seed).mutate();
  const std::string mutated = cat(JsonWriter().value(*document).text(), input.substr(model.size()));
  if (mutated.size() > room) return LLVMFuzzerMutate(data, size, room);
  return std::ranges::copy(mutated, data).out - data;
}
