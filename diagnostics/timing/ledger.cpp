#include "diagnostics/timing/ledger.hpp"

#include <algorithm>

namespace spur::diagnostics {

void Ledger::add(const Timeline& timeline) {
  for (const Span& span : timeline) {
    const Account* known = find(span.kind, span.name);
    Account* account = known == nullptr
                           ? &accounts_.emplace_back(Account{span})
                           : &accounts_[static_cast<std::size_t>(known - accounts_.data())];
    account->times.add(span.end_s - span.start_s);
    account->items += span.items;
    if (span.kind == SpanKind::stage) account->busy.add(span.start_s, span.end_s);
    if (span.kind == SpanKind::kernel) kernels_.add(span.start_s, span.end_s);
    if (span.kind == SpanKind::kernel || span.kind == SpanKind::copy) {
      kernels_or_copies_.add(span.start_s, span.end_s);
    }
  }
}

const Ledger::Account* Ledger::find(SpanKind kind, std::string_view name) const {
  const auto found = std::ranges::find_if(accounts_, [&](const Account& account) {
    return account.first.kind == kind && account.first.name == name;
  });
  return found == accounts_.end() ? nullptr : &*found;
}

}  // namespace spur::diagnostics
