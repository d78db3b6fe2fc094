// Browser storage, which may be forbidden. The area is 'localStorage' or 'sessionStorage'.

export function recall(area, key) {
  try {
    return window[area].getItem(`berth.${key}`) ?? '';
  } catch {
    return '';
  }
}

export function remember(area, key, value) {
  try {
    if (value) window[area].setItem(`berth.${key}`, value);
    else window[area].removeItem(`berth.${key}`);
  } catch {
    // It then lasts as long as the page.
  }
}
