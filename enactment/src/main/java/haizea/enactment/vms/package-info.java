/** Compares each VM with its plan, and starts, moves or stops it. */
@NullMarked
package haizea.enactment.vms;

import org.jspecify.annotations.NullMarked;
