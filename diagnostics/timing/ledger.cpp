#include "diagnostics/timing/ledger.hpp"

#include <algorithm>

namespace spur::diagnostics {

void Ledger::add(const Timeline& timeline) {
  for (const Span& span : timeline) {
    auto account = std::ranges::find_if(accounts_, [&](const Account& known) {
      return known.first.kind == span.kind && known.first.name == span.name &&
             known.first.stage == span.stage;
    });
    if (account == accounts_.end()) account = accounts_.insert(account, {span});
    account->times.add(span.end_s - span.start_s);
    account->items += span.items;
    if (span.kind == SpanKind::stage) account->busy.add(span.start_s, span.end_s);
  }
}

}  // namespace spur::diagnostics
