/** Runs actions on hosts, and decides what follows when they fail. */
@NullMarked
package haizea.enactment.act;

import org.jspecify.annotations.NullMarked;
