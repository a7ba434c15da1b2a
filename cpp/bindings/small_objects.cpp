// The short lists and other small objects of a call come from a stock of blocks.
#include <cstddef>
#include <cstdlib>
#include <new>

#include "core/slots.h"

namespace {

constinit sparse::Slots<48, 128> slots;

}  // namespace

void* operator new(size_t size) {
  void* memory = slots.take(size);
  if (memory == nullptr) memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept {
  if (slots.owns(memory)) {
    slots.give_back(memory);
  } else {
    std::free(memory);
  }
}

void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }
