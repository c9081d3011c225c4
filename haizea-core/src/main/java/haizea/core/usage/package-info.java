/** What leases have used. Fair share and the reports count it here, and nowhere else. */
@NullMarked
package haizea.core.usage;

import org.jspecify.annotations.NullMarked;
