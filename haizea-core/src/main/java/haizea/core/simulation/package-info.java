/** What simulated hosts do by themselves, in a replay and in a live server alike. */
@NullMarked
package haizea.core.simulation;

import org.jspecify.annotations.NullMarked;
