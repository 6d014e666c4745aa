#include "protocol/messages.hpp"

#include "results/fields.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::protocol {

using json::Is;

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup
void fields(Is<Axis> auto& axis, auto& field) {
  field("name", axis.name);
  field("kind", axis.kind);
  field("values", axis.values);
}

void fields(Is<Benchmark> auto& benchmark, auto& field) {
  field("name", benchmark.name);
  field("on_host", benchmark.on_host);
  field("axes", benchmark.axes);
}

void fields(Is<Request> auto& request, auto& field) {
  field("benchmark", request.point.benchmark);
  field("axes", request.point.axes);
  field("on_host", request.point.on_host);
  field("variants", request.variants);
  field("failed", request.failed);
  field("round", request.round);
  field("group", request.group);
  field("mode", request.mode);
  field("cache", request.cache);
  field("launches", request.launches);
  field("rest", request.rest);
  field("profile", request.profile);
}

void fields(Is<Reply> auto& reply, auto& field) {
  field("cases", reply.cases);
  field("device", reply.environment.device);
  field("toolchain", reply.environment.toolchain);
  field("notes", reply.environment.notes);
}

void fields(Is<Stage> auto& stage, auto& field) {
  field("variant", stage.variant);
  field("is_reference", stage.is_reference);
}

void fields(Is<Order> auto& order, auto& field) {
  field("device", order.gpu.device);
  field("timer", order.gpu.timer);
  field("request", order.request);
}

void fields(Is<Report> auto& report, auto& field) {
  field("catalog", report.catalog);
  field("stage", report.stage);
  field("reply", report.reply);
  field("fatal", report.fatal);
}
// NOLINTEND(misc-use-internal-linkage)

std::string encode(const Order& order) { return json::to_text(order); }

std::string encode(const Report& report) {
  json::Writer out;
  json::write_fields(out.begin_object().key("protocol").integer(version), report);
  return out.end_object().finish();
}

Order decode_order(std::string line) { return json::from_text<Order>(std::move(line)); }

Report decode_report(std::string line) {
  const json::Document document(std::move(line));
  if (const auto spoken = document.root()["protocol"].integer(); spoken != version) {
    throw InputError(text::format(
        "the program speaks protocol {} and this Warpgauge {}; build it against this Warpgauge", spoken, version));
  }
  Report report;
  json::read(document.root(), report);
  return report;
}

results::Case unmeasured(const Point& point, const Stage& who, results::Status status, std::string reason) {
  return {.benchmark = point.benchmark,
          .variant = who.variant,
          .axes = point.axes,
          .is_reference = who.is_reference,
          .status = status,
          .reason = std::move(reason),
          .timer = point.on_host ? results::Timer::host : results::Timer::cupti};
}

}  // namespace wg::protocol
