/** The built-in probes. */
@NullMarked
package haizea.core.accounting.probes;

import org.jspecify.annotations.NullMarked;
