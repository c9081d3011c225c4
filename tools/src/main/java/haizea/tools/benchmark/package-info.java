/** Measures the product on this machine. */
@NullMarked
package haizea.tools.benchmark;

import org.jspecify.annotations.NullMarked;
