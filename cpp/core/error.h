// Refusals. Each is worded where it is detected, and becomes a SparseError at the boundary.
#pragma once

#include <concepts>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "core/short_list.h"

namespace sparse {

// The values of SparseError's `code` that C++ raises. js/errors.ts documents them.
namespace code {
inline constexpr const char* kInvalidArgument = "INVALID_ARGUMENT";
inline constexpr const char* kInvalidShape = "INVALID_SHAPE";
inline constexpr const char* kInvalidDType = "INVALID_DTYPE";
inline constexpr const char* kInvalidIndex = "INVALID_INDEX";
inline constexpr const char* kDuplicateIndex = "DUPLICATE_INDEX";
inline constexpr const char* kDivisionByZero = "DIVISION_BY_ZERO";
inline constexpr const char* kNotPositiveDefinite = "NOT_POSITIVE_DEFINITE";
inline constexpr const char* kInvalidFile = "INVALID_FILE";
inline constexpr const char* kOverflow = "OVERFLOW";
inline constexpr const char* kOutOfMemory = "OUT_OF_MEMORY";
}  // namespace code

// One piece of a message: text, a number, or a list, which prints as [1,2,3]. It borrows.
class Phrase {
 public:
  Phrase(const char* text) : value_(text) {}
  Phrase(std::string_view text) : value_(text) {}
  Phrase(const std::string& text) : value_(std::string_view(text)) {}
  Phrase(std::integral auto number) : value_(static_cast<int64_t>(number)) {}
  Phrase(double number) : value_(number) {}
  Phrase(const ShortList& list) : value_(&list) {}

  void append_to(std::string& text) const;

 private:
  std::variant<const char*, std::string_view, int64_t, double, const ShortList*> value_;
};

using Phrases = std::initializer_list<Phrase>;

std::string join(Phrases phrases);

// The numbers with commas between them and no brackets, as JavaScript prints an array.
std::string bare_list(const ShortList& list);

struct Error : std::exception {
  Error(const char* code, std::string message, std::string tfjs_message)
      : code(code), message(std::move(message)), tfjs_message(std::move(tfjs_message)) {}

  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  const char* code;
  std::string message;
  std::string tfjs_message;  // What TensorFlow.js says about the same mistake, or empty.
};

[[noreturn]] void fail(const char* code, Phrases message);

// Fails with `context` followed by `tfjs_message`, which is TensorFlow.js's text to the letter.
[[noreturn]] void fail_like_tfjs(const char* code, Phrases context, Phrases tfjs_message);

}  // namespace sparse
