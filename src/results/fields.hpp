// The JSON form of the model, shared by the results file and the worker protocol. schema/results.schema.json states it.
#pragma once

#include "results/model.hpp"
#include "support/json_fields.hpp"

namespace wg::results {

using json::Is;
using json::optional_key;

void write_json(json::Writer& out, const Labels& labels);
void read_json(json::Value in, Labels& labels);
void write_json(json::Writer& out, const Series& series);
void read_json(json::Value in, Series& series);
void write_json(json::Writer& out, const Case& measured);
void read_json(json::Value in, Case& measured);
void write_json(json::Writer& out, const Policy& policy);
/// Changes only the rules that `in` names, and refuses a rule that it does not know.
void read_json(json::Value in, Policy& policy);

void fields(Is<Peak> auto& peak, auto& field) {
  field("name", peak.name);
  field("per_second", peak.per_second);
  field("source", peak.source);
}

void fields(Is<Device> auto& device, auto& field) {
  field("name", device.name);
  field("card", device.card, optional_key);
  field("compute_capability", device.compute_capability, optional_key);
  field("multiprocessors", device.multiprocessors, optional_key);
  field("l2_bytes", device.l2_bytes, optional_key);
  field("memory_bytes", device.memory_bytes, optional_key);
  field("peaks", device.peaks, optional_key);
}

void fields(Is<Metric> auto& metric, auto& field) {
  field("name", metric.name);
  field("value", metric.value);
  field("unit", metric.unit, optional_key);
}

void fields(Is<Work> auto& work, auto& field) {
  field("flops", work.flops, optional_key);
  field("precision", work.precision, optional_key);
  field("bytes", work.bytes, optional_key);
  field("items", work.items, optional_key);
}

void fields(Is<Kernel> auto& kernel, auto& field) {
  field("name", kernel.name);
  field("grid", kernel.grid, optional_key);
  field("block", kernel.block, optional_key);
  field("shared_bytes", kernel.shared_bytes, optional_key);
  field("registers", kernel.registers, optional_key);
  field("calls", kernel.calls);
  field("time_s", kernel.time);
  field("code", kernel.code, optional_key);
  field("instructions", kernel.instructions, optional_key);
  field("stack_bytes", kernel.stack_bytes, optional_key);
  field("spill_bytes", kernel.spill_bytes, optional_key);
  field("arguments", kernel.arguments, optional_key);
  field("counters", kernel.counters, optional_key);
}

}  // namespace wg::results
