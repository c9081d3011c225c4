/** Sends events to the operator's webhook. */
@NullMarked
package haizea.server.webhook;

import org.jspecify.annotations.NullMarked;
