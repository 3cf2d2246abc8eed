// Times read_array on text of 10^6 and 10^7 rows, and prints a Markdown table.
// The exit code is 1 if a file of 10^7 rows reads at under 100 MB/s.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include <fmt/format.h>

#include <gpuduel/files.hpp>
#include <gpuduel/generate.hpp>

namespace {

using gpuduel::Index;

struct Sample {
  const char* name;
  const char* header;
  /// From two random numbers in [0, 1).
  std::string (*row)(double, double);
};

int below(int limit, double fraction) { return static_cast<int>(limit * fraction); }

constexpr Sample samples[] = {
    {"One digit", "", [](double x, double) { return fmt::format("{}\n", below(10, x)); }},
    {"Integers below 1000", "", [](double x, double) { return fmt::format("{}\n", below(1000, x)); }},
    {"Two columns, six places", "x,y\n",
     [](double x, double y) { return fmt::format("{:.6f},{:.6f}\n", x, y); }},
    {"Semicolons, decimal commas, CRLF", "x;y\r\n",
     [](double x, double y) { return fmt::format("{},25;{},5\r\n", below(1000, x), below(1000, y)); }},
    {"A column of text", "name,x\n",
     [](double x, double y) { return fmt::format("\"site {}\",{:.3f}\n", below(1000, x), y); }},
    {"Quoted numbers", "x,y\n",
     [](double x, double y) { return fmt::format("\"{:.6f}\",\"{:.6f}\"\n", x, y); }},
    {"Doubles in full, as pandas writes", "x\n", [](double x, double) { return fmt::format("{}\n", x); }},
    {"Floats as `%.18e`, as NumPy writes", "",
     [](double x, double) { return fmt::format("{:.18e}\n", static_cast<float>(x)); }},
    {"Two places as `%.18e`", "",
     [](double x, double) { return fmt::format("{:.18e}\n", below(10'000, x) / 100.0); }},
    {"All on one line", "", [](double x, double) { return fmt::format("{:.6f},", x); }},
};

void write_sample(const std::string& path, const Sample& sample, Index rows) {
  constexpr Index block_rows = 100'000;
  std::string block;
  for (Index row = 0; row < block_rows; ++row)
    block += sample.row(gpuduel::random_fraction(1, row), gpuduel::random_fraction(2, row));
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << sample.header;
  for (Index done = 0; done < rows; done += block_rows) file << block;
  file.close();
}

struct Cost {
  double seconds;
  double megabytes;
};

/// In a process of its own, whose CPU time and peak memory the system then tells.
Cost read_once(const std::string& path, Index rows) {
  const pid_t child = fork();
  if (child == 0) _exit(gpuduel::read_array(path).rows() == rows ? 0 : 1);
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0)
    throw std::runtime_error("the reading failed");
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024 / 1e6};
}

Cost median_cost(const std::string& path, const Sample& sample, Index rows) {
  write_sample(path, sample, rows);
  std::vector<Cost> costs(3);
  for (Cost& cost : costs) cost = read_once(path, rows);
  std::ranges::sort(costs, {}, &Cost::seconds);
  return costs[1];
}

}  // namespace

int main() {
  const std::string path = std::filesystem::temp_directory_path() / fmt::format("gpuduel-{}.csv", getpid());
  bool is_met = true;
  fmt::print(
      "| Rows | 10⁶ rows, ms | 10⁷ rows, ms | 10⁶ rows, peak MB | 10⁷ rows, peak MB | File, MB | MB/s |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|\n");
  for (const Sample& sample : samples) {
    const Cost small = median_cost(path, sample, 1'000'000);
    const Cost large = median_cost(path, sample, 10'000'000);
    const double megabytes = std::filesystem::file_size(path) / 1e6;
    is_met &= megabytes / large.seconds >= 100;
    fmt::print("| {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n", sample.name,
               1000 * small.seconds, 1000 * large.seconds, small.megabytes, large.megabytes, megabytes,
               megabytes / large.seconds);
  }
  std::filesystem::remove(path);
  return is_met ? 0 : 1;
}
