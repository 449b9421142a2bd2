/** Sends the entries of the activity log to chats and webhooks. */
@NullMarked
package dev.drover.reconciler.notify;

import org.jspecify.annotations.NullMarked;
