// usage: gpuduel_instrumented_program races|memory|counted|crash REPORT.json
#include <map>
#include <string>

#include <simulator/findings.hpp>

#include "parts.hpp"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::map<std::string, void (*)()> parts{
      {"races", run_races}, {"memory", run_memory}, {"counted", run_counted}, {"crash", run_crash}};
  gpuduel::simulator::start_watching({.counts = true});
  gpuduel::simulator::keep_report(argv[2]);
  parts.at(argv[1])();
}
