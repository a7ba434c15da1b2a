#include "core/error.h"

#include <fmt/compile.h>

#include <array>
#include <cmath>

namespace sparse {
namespace {

void append(std::string& text, std::string_view piece) { text += piece; }

void append(std::string& text, int64_t number) { text += std::to_string(number); }

void append(std::string& text, double number) {
  if (std::isnan(number)) {
    text += "NaN";
  } else if (std::isinf(number)) {
    text += number > 0 ? "Infinity" : "-Infinity";
  } else {
    std::array<char, 32> digits{};
    text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  }
}

void append(std::string& text, const ShortList* list) {
  text += join({"[", bare_list(*list), "]"});
}

}  // namespace

void Phrase::append_to(std::string& text) const {
  std::visit([&](auto value) { append(text, value); }, value_);
}

std::string join(Phrases phrases) {
  std::string text;
  for (const Phrase& phrase : phrases) phrase.append_to(text);
  return text;
}

std::string bare_list(const ShortList& list) {
  std::string text;
  for (const int64_t number : list) {
    if (!text.empty()) text += ',';
    append(text, number);
  }
  return text;
}

void fail(const char* code, Phrases message) { throw Error(code, join(message), ""); }

void fail_like_tfjs(const char* code, Phrases context, Phrases tfjs_message) {
  const std::string text = join(tfjs_message);
  throw Error(code, join({join(context), ": ", text}), text);
}

}  // namespace sparse
