// The build's way to call rewrite_cuda.
#include <fstream>
#include <iostream>
#include <iterator>

#include <gpuduel/error.hpp>

#include "rewrite.hpp"

int main(int argc, char** argv) {
  using gpuduel::InputError;
  try {
    if (argc != 3) throw InputError("usage: gpuduel-rewrite-cuda INPUT.cu OUTPUT.cpp");
    std::ifstream input(argv[1], std::ios::binary);
    if (!input) throw InputError(std::string("cannot read ") + argv[1]);
    const std::string source(std::istreambuf_iterator<char>(input), {});
    const std::string rewritten = gpuduel::simulator::rewrite_cuda(source, argv[1]);
    std::ofstream output(argv[2], std::ios::binary);
    if (!(output << rewritten << std::flush)) throw InputError(std::string("cannot write ") + argv[2]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
