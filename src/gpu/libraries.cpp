#include "gpu/libraries.hpp"

#include "support/text.hpp"

namespace wg::gpu {

results::Labels loaded_libraries() {
  // Each has `status NAME(libraryPropertyType, int*)`, where the properties 0 to 2 are the version's three parts.
  constexpr std::pair<const char*, const char*> libraries[] = {
      {"cuBLAS", "cublasLtGetProperty"},       {"cuDNN", "cudnnGetProperty"},       {"cuFFT", "cufftGetProperty"},
      {"cuRAND", "curandGetProperty"},         {"cuSOLVER", "cusolverGetProperty"}, {"cuSPARSE", "cusparseGetProperty"},
      {"cuSPARSELt", "cusparseLtGetProperty"},
  };
  results::Labels versions;
  for (const auto& [name, symbol] : libraries) {
    const auto property = reinterpret_cast<int (*)(int, int*)>(::dlsym(RTLD_DEFAULT, symbol));
    int major = 0, minor = 0, patch = 0;
    if (property == nullptr || property(0, &major) != 0 || property(1, &minor) != 0 || property(2, &patch) != 0)
      continue;
    versions.push_back({name, text::format("{}.{}.{}", major, minor, patch)});
  }
  return versions;
}

}  // namespace wg::gpu
