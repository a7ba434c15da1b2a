// Makes each allocation of each operation fail in turn.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <new>
#include <sstream>

#include "core/error.h"
#include "memory/call.h"
#include "support/host.h"

namespace sparse::test {
namespace {

struct Outcome {
  std::string_view code;  // Empty on success.
  size_t digest;          // Of the result or the message. A number, so that it holds no memory.

  bool operator==(const Outcome&) const = default;
};

Outcome outcome_of(const Call& call) {
  const std::hash<std::string> digest;
  const HostScope scope;
  try {
    return {.code = "", .digest = digest(call.run())};
  } catch (const Error& error) {
    end_shortage();
    return {.code = error.code, .digest = digest(error.message)};
  } catch (const std::bad_alloc&) {
    end_shortage();
    return {.code = code::kOutOfMemory, .digest = 0};
  }
}

// Returns how many allocations the call makes.
int64_t expect_recovery(const Call& call, bool is_refused, Shortage shortage) {
  SCOPED_TRACE(testing::Message() << call.name << " at calls.cpp:" << call.line);
  const std::string operands = call.operands();
  const Outcome usual = outcome_of(call);
  EXPECT_EQ(!usual.code.empty(), is_refused) << usual.code;
  int64_t successes = 0;
  for (; !testing::Test::HasFailure(); ++successes) {
    SCOPED_TRACE(testing::Message() << "after " << successes << " allocations");
    const size_t in_buffers = Buffer::bytes_in_use();
    const size_t in_all = allocated_bytes();
    start_shortage(successes, shortage);
    const Outcome outcome = outcome_of(call);
    EXPECT_EQ(allocated_bytes(), in_all);
    EXPECT_EQ(Buffer::bytes_in_use(), in_buffers);
    EXPECT_TRUE(call.operands() == operands);
    if (!shortage_struck()) {
      EXPECT_EQ(outcome, usual);
      break;
    }
    // A buffer that cannot shrink stays as it is.
    if (!shortage_struck_realloc() || outcome != usual) EXPECT_EQ(outcome.code, code::kOutOfMemory);
    EXPECT_EQ(outcome_of(call), usual);
  }
  return successes;
}

void expect_recovery(const std::vector<Call>& calls, bool is_refused, Shortage shortage) {
  for (const Call& call : calls) {
    if (testing::Test::HasFailure()) return;
    const bool only_reads = std::string_view(call.name) == "with_known_column_order";
    EXPECT_EQ(expect_recovery(call, is_refused, shortage) == 0, only_reads) << call.name;
  }
}

TEST(Shortage, EveryOperationRecoversFromOneFailure) {
  expect_recovery(accepted_calls(), false, Shortage::kOnce);
}

TEST(Shortage, EveryOperationRecoversFromAFullHeap) {
  expect_recovery(accepted_calls(), false, Shortage::kLasting);
}

TEST(Shortage, RefusalsLeakNothing) {
  expect_recovery(refused_calls(), true, Shortage::kOnce);
  expect_recovery(refused_calls(), true, Shortage::kLasting);
}

TEST(Shortage, CoversEveryBoundOperation) {
  const std::vector<Call> calls = accepted_calls();
  constexpr std::string_view kMark = "bind<&";
  size_t bound = 0;
  for (const auto& file : std::filesystem::directory_iterator("cpp/bindings")) {
    const std::string source = (std::ostringstream() << std::ifstream(file.path()).rdbuf()).str();
    for (size_t at = 0; (at = source.find(kMark, at)) != std::string::npos; ++bound) {
      at += kMark.size();
      const std::string name = source.substr(at, source.find('>', at) - at);
      // One that is defined among the bindings only passes its operands on.
      if (source.find(' ' + name + '(') != std::string::npos) continue;
      EXPECT_NE(std::ranges::find(calls, name, &Call::name), calls.end())
          << "test/cpp/memory/calls.cpp needs a call of " << name;
    }
  }
  EXPECT_GT(bound, 0);
}

}  // namespace
}  // namespace sparse::test
