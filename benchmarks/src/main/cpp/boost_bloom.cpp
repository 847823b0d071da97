// Times Boost.Bloom on the keys and in the steps of the JMH benchmarks Lookups and Adds.
// Usage: boost_bloom KEYS RATE. Each line that it prints is a name and its samples.
#include <boost/bloom/fast_multiblock32.hpp>
#include <boost/bloom/filter.hpp>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

using Filter = boost::bloom::filter<std::uint64_t, 1, boost::bloom::fast_multiblock32<8>>;
using Keys = std::vector<std::uint64_t>;
using Clock = std::chrono::steady_clock;

constexpr std::size_t chunk = 8192;
constexpr std::size_t queries = 1 << 22;

// Not static, so that the compiler cannot drop the stores.
bool answers[queries];

static std::uint64_t key(std::uint64_t number) {
  std::uint64_t x = (number + 1) * 0xFF51AFD7ED558CCDULL;
  x = (x ^ (x >> 33)) * 0xC4CEB9FE1A85EC53ULL;
  return x ^ (x >> 33);
}

static void keysFrom(std::uint64_t first, Keys& keys) {
  for (auto& slot : keys) slot = key(first++);
}

static void refill(Filter& filter, std::size_t count) {
  filter.clear();
  Keys keys(chunk);
  for (std::size_t done = 0; done < count; done += chunk) {
    keysFrom(done, keys);
    filter.insert(keys.begin(), keys.begin() + std::min(chunk, count - done));
  }
}

// Prints the nanoseconds per key of five 0.4 s iterations, after one to warm up.
template <class Prepare, class Work>
static void measure(const char* name, Prepare prepare, Work work) {
  std::printf("%s", name);
  for (int iteration = 0; iteration <= 5; iteration++) {
    std::chrono::duration<double, std::nano> spent{0};
    double keys = 0;
    for (; spent.count() < 4e8; keys += chunk) {
      prepare();
      auto start = Clock::now();
      work();
      spent += Clock::now() - start;
    }
    if (iteration > 0) std::printf(" %f", spent.count() / keys);
  }
  std::printf("\n");
}

int main(int, char** arguments) {
  std::size_t count = std::strtoull(arguments[1], nullptr, 10);
  Filter filter(count, std::atof(arguments[2]));
  refill(filter, count);

  std::size_t wrong = 0;
  for (std::size_t i = 0; i < 10000000; i++) wrong += filter.may_contain(key(count + i));
  std::printf("rate %f\nbits %f\n", wrong / 1e7, double(filter.capacity()) / count);

  std::mt19937_64 random(1);
  Keys asked(queries);
  for (std::size_t i = 0; i < queries; i++) asked[i] = key(random() % 2 ? random() % count : count + i);
  std::size_t at = 0;
  auto nextQueries = [&] { at = (at + chunk) % queries; };
  measure("batch-lookup", nextQueries, [&] {
    bool* answer = answers + at;
    filter.may_contain(&asked[at], &asked[at] + chunk, [&](std::uint64_t, bool found) { *answer++ = found; });
  });
  measure("single-lookup", nextQueries, [&] {
    for (std::size_t i = at, end = at + chunk; i < end; i++) answers[i] = filter.may_contain(asked[i]);
  });

  Keys fresh(chunk);
  std::size_t added = count;
  auto nextKeys = [&] {
    if (added + chunk > count) refill(filter, added = count / 2);
    keysFrom(added, fresh);
    added += chunk;
  };
  measure("batch-add", nextKeys, [&] { filter.insert(fresh.begin(), fresh.end()); });
  measure("single-add", nextKeys, [&] {
    for (auto next : fresh) filter.insert(next);
  });
}
