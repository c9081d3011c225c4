/** The JSON API. */
@NullMarked
package haizea.server.api;

import org.jspecify.annotations.NullMarked;
