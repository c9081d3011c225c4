/** Haizea's XML-RPC methods. */
@NullMarked
package haizea.server.rpc;

import org.jspecify.annotations.NullMarked;
