/** Surveys the hosts, and works out what room they really have. */
@NullMarked
package haizea.enactment.observe;

import org.jspecify.annotations.NullMarked;
