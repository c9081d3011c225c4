/** What probes need: the ledger that they write to, and the totals of a run. */
@NullMarked
package haizea.core.accounting;

import org.jspecify.annotations.NullMarked;
