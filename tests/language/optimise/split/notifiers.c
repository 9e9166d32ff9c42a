#include "ceesafe_exports.h"

bool notifiers_agree(void);

bool notifiers_agree(void) {
    return counter_notifier() == order_notifier() && order_notifier()(1) == 2;
}
