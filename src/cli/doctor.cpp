#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "gpu/health.hpp"

namespace wg::cli {
namespace {

struct Arguments {
  int device = 0;
};

ExitCode doctor(const Arguments& arguments) {
  constexpr std::array tones{report::Tone::good, report::Tone::doubtful, report::Tone::bad};
  report::Table table{.columns = {{"check"}, {"result"}, {"finding"}}};
  bool fit = true;
  for (const gpu::Finding& finding : gpu::examine(arguments.device)) {
    const report::Tone tone = tones.at(static_cast<std::size_t>(finding.health));
    table.rows.push_back({{finding.subject}, {std::string(name(finding.health)), tone}, {finding.text}});
    fit &= finding.health != gpu::Health::unfit;
  }
  report::Page page = new_page(false);
  page.table(table);
  page.paragraph(fit ? "This machine is fit to measure on."
                     : "This machine is not fit to measure GPU code on. Host benchmarks and all analysis still work.");
  print(page.text());
  return fit ? ExitCode::passed : ExitCode::inconclusive;
}

}  // namespace

void define_doctor(Command command) {
  command.option("-d,--device N", command.action(doctor).device, "The GPU, in CUDA's numbering (default 0)");
}

}  // namespace wg::cli
