#include "core/short_list.h"

#include <utility>

#include "support/cases.h"

namespace sparse::test {
namespace {

TEST(ShortList, ChangesAsAVectorDoes) {
  Random random(1);
  std::array<ShortList, 2> lists;
  std::array<Integers, 2> models;
  for (int step = 0; step < 5000; ++step) {
    const int64_t own = random.below(2);
    const int64_t other = random.below(2);
    ShortList& list = lists[own];
    Integers& model = models[own];
    const int64_t position = random.below(std::ssize(model) + 1);
    switch (random.below(7)) {
      case 0:
        list.push_back(step);
        model.push_back(step);
        break;
      case 1:
        list.insert(position, step);
        model.insert(model.begin() + position, step);
        break;
      case 2:
        if (position == std::ssize(model)) break;
        list.erase(position);
        model.erase(model.begin() + position);
        break;
      case 3:
        list = lists[other];
        model = models[other];
        break;
      case 4: {
        ShortList moved = std::move(lists[other]);
        lists[other] = moved;
        list = std::move(moved);
        model = models[other];
        break;
      }
      case 5:
        model.assign(random.below(9), step);
        list = ShortList(model.size(), step);
        break;
      default:
        model = random.integers(random.below(9), 2);
        list = ShortList(model);
    }
    for (size_t i = 0; i < 2; ++i) {
      ASSERT_EQ(Integers(lists[i].begin(), lists[i].end()), models[i]) << "step " << step;
    }
    ASSERT_EQ(lists[0] == lists[1], models[0] == models[1]) << "step " << step;
  }
}

}  // namespace
}  // namespace sparse::test
