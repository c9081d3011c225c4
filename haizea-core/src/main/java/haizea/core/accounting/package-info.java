/** Probes that watch the scheduler and write figures to a ledger. */
@NullMarked
package haizea.core.accounting;

import org.jspecify.annotations.NullMarked;
