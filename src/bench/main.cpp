// In a file of its own, so that the linker takes it only for a program that has no main().
#include <warpgauge/warpgauge.hpp>

int main(int argc, char** argv) { return wg::main(argc, argv); }
