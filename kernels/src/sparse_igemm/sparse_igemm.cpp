#include <algorithm>
#include <stdexcept>
#include <warpgauge/kernels/sparse_igemm.hpp>

#include "gemm/hopper/job.hpp"
#include "gemm/repack.hpp"
#include "sparse_igemm/realigning.hpp"
#include "sparse_igemm/validate.hpp"

namespace wg::kernels {
namespace {

gemms::Operand describe_b(GemmShape shape, Matrix<const std::int8_t> b) {
  return gemms::describe_b(shape, gemms::untyped(b), gemms::Element::i8);
}

void multiply(GemmShape shape, SparseMatrix a, Matrix<const std::int8_t> b, const gemms::Output& output,
              Launch launch) {
  sparse::check_operand(shape, a);
  sparse::Problem problem{static_cast<const std::byte*>(a.storage), describe_b(shape, b), output};
  if (shape.m == 0 || shape.n == 0) return;
  if (shape.k == 0) return gemms::store_empty_product(output, launch.stream);

  const Device device = current_device(launch.path);
  const auto residency = device.hopper ? gemms::hopper::current_residency() : gemms::hopper::Residency{};
  if (const auto plan = device.hopper ? choose_realigning(problem, residency) : std::nullopt) {
    return run_realigning(problem, *plan, launch);
  }
  const sparse::Problem given = problem;
  const bool repacked = gemms::repack(nullptr, &problem.b, launch);
  launch.workspace.bytes = std::min(launch.workspace.bytes, gemms::partials_allowance(shape, device));
  if (device.hopper) {
    const auto plan = choose_plan(hopper_work(given), sparse::hopper_model(output), residency, launch.workspace.bytes);
    run_hopper(problem, plan, launch, repacked);
  } else {
    run_portable(problem, portable_plan(problem, {device.multiprocessors, launch.workspace.bytes}), launch);
  }
}

}  // namespace

std::size_t compressed_bytes(SparseShape shape) {
  gemms::check_shape({.m = shape.m, .k = shape.k});
  return sparse::header_bytes + sparse::slabs_of(shape).count() * sparse::slab_bytes;
}

SparseMatrix open_compressed(const void* storage, std::size_t bytes, cudaStream_t stream) {
  sparse::check_storage(storage, bytes, sparse::header_bytes);
  sparse::Header header;
  check_cuda(cudaMemcpyAsync(&header, storage, sizeof(header), cudaMemcpyDeviceToHost, stream), "reading the header");
  check_cuda(cudaStreamSynchronize(stream), "waiting for the compressed matrix");
  sparse::check_header(header, bytes);
  return {storage, header.identity.shape};
}

void sparse_igemm(GemmShape shape, SparseMatrix a, Matrix<const std::int8_t> b, Matrix<std::int32_t> c,
                  const Launch& launch) {
  multiply(shape, a, b, gemms::describe_c(shape, gemms::untyped(c), gemms::Element::i32), launch);
}

void sparse_igemm(GemmShape shape, SparseMatrix a, Matrix<const std::int8_t> b, Matrix<__half> c, Dequantization scales,
                  const Launch& launch) {
  multiply(shape, a, b, gemms::describe_c(shape, gemms::untyped(c), scales), launch);
}

std::size_t sparse_igemm_workspace_bytes(GemmShape shape, Matrix<const std::int8_t> b) {
  const std::size_t copy_bytes = gemms::repack_bytes(describe_b(shape, b));
  return copy_bytes + gemms::partials_allowance(shape, current_device(Path::best));
}

}  // namespace wg::kernels
