// The checker's buttons and notices. Its verdicts are worded in Python.
const checker = {
  root: new URL("../../", document.currentScript.src),

  words: {
    en: {
      work: "Your work",
      placeholder: "A claim, or a derivation with a formula on each line",
      check: "Check",
      stop: "Stop",
      keyboard: "Maths keyboard",
      newLine: "New line",
      erase: "Erase",
      left: "Cursor left",
      right: "Cursor right",
      examples: "Examples…",
      example: "Start from an example",
      open: "Open a file",
      share: "Copy link",
      shared: "The link is copied. It carries your work, and is also in the address bar.",
      sharedByHand: "The link is in the address bar. It carries your work.",
      undo: "Bring back my earlier draft",
      language: "Language",
      verdicts: "Verdicts",
      preview: "Preview",
      line: "Line {line}",
      firstWrong: "the first wrong line",
      counterexample: "Counterexample",
      loading: "{received} of {expected} MB, kept for next time",
      starting: "Starting the checker…",
      checking: "Checking…",
      stopped: "Stopped.",
      timeout: "It was stopped after {seconds} s.",
      loop: "It was stopped after {seconds} s. Is there a loop that never ends?",
      empty: "Write a formula first.",
      tooLarge: "This file is too large. A piece of work may have {limit} MB.",
      fromFolder: "A browser will not start the checker from a folder. Run “make serve” in the repository, and open the address that it prints.",
      notBuilt: "This copy of the site was built without the checker. Install Node.js and npm, and build it again.",
      notLoaded: "The checker could not be loaded. Check your connection, and try again.",
      crashed: "The checker failed on this input.",
      fromBook: "This step is from the book, which checks it with its whole proof. Here it is read from this text alone, without the lines before it, so it may be left undecided.",
      closeAssignment: "Close the assignment",
      given: "Given",
      points: "{earned} of {points} points",
      solved: "Solved.",
      unsolved: "Nothing is wrong, but the line that was asked for is not there yet.",
      restart: "Start again",
      more: "Open in the Check page",
      step: "try",
      stepLabel: "Try this step in the checker",
      code: "Your code",
      run: "Run the tests",
    },
    ko: {
      work: "풀이",
      placeholder: "주장 하나, 또는 한 줄에 식 하나씩 쓴 유도 과정",
      check: "검사",
      stop: "중지",
      keyboard: "수식 자판",
      newLine: "줄 바꿈",
      erase: "지우기",
      left: "커서 왼쪽으로",
      right: "커서 오른쪽으로",
      examples: "예제…",
      example: "예제로 시작하기",
      open: "파일 열기",
      share: "링크 복사",
      shared: "풀이가 담긴 링크를 복사했습니다. 주소창에도 있습니다.",
      sharedByHand: "풀이가 담긴 링크가 주소창에 있습니다.",
      undo: "이전 초안 되살리기",
      language: "언어",
      verdicts: "판정",
      preview: "미리 보기",
      line: "{line}행",
      firstWrong: "처음으로 틀린 줄",
      counterexample: "반례",
      loading: "{expected} MB 중 {received} MB, 한 번만 내려받습니다",
      starting: "검사기를 시작하는 중…",
      checking: "검사하는 중…",
      stopped: "중지했습니다.",
      timeout: "{seconds}초가 지나 중지했습니다.",
      loop: "{seconds}초가 지나 중지했습니다. 끝나지 않는 반복문이 있는지 확인하세요.",
      empty: "먼저 식을 쓰세요.",
      tooLarge: "파일이 너무 큽니다. 풀이는 {limit} MB까지 열 수 있습니다.",
      fromFolder: "폴더에서 연 페이지에서는 검사기를 시작할 수 없습니다. 저장소에서 “make serve”를 실행하고, 출력된 주소를 여세요.",
      notBuilt: "이 사이트는 검사기 없이 빌드되었습니다. Node.js와 npm을 설치하고 다시 빌드하세요.",
      notLoaded: "검사기를 불러오지 못했습니다. 연결을 확인하고 다시 시도하세요.",
      crashed: "이 입력을 검사하다가 오류가 났습니다.",
      fromBook: "책에서 가져온 단계입니다. 책은 증명 전체와 함께 검사하지만 여기서는 이 글만 읽으므로, 앞 단계가 필요한 경우에는 판정하지 못할 수 있습니다.",
      closeAssignment: "과제 닫기",
      given: "주어진 조건",
      points: "{points}점 중 {earned}점",
      solved: "풀었습니다.",
      unsolved: "틀린 곳은 없지만, 문제에서 요구한 식이 아직 없습니다.",
      restart: "처음부터 다시",
      more: "검사 페이지에서 열기",
      step: "검사",
      stepLabel: "이 단계를 검사기에서 열기",
      code: "코드",
      run: "테스트 실행",
    },
  },

  /** What the browser keeps for this site. A browser that keeps nothing still checks. */
  recall(key) {
    try {
      return JSON.parse(localStorage.getItem(`${checker.root.pathname}checker/${key}`));
    } catch {
      return null;
    }
  },

  remember(key, value) {
    try {
      localStorage.setItem(`${checker.root.pathname}checker/${key}`, JSON.stringify(value));
    } catch {}
  },

  say: (key, values = {}) => checker.words[checker.language][key].replace(/\{(\w+)\}/g, (_, name) => values[name]),

  /** An element. Strings among its children become text, and never markup. */
  make(tag, { on = {}, ...attributes } = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    for (const [event, listener] of Object.entries(on)) element.addEventListener(event, listener);
    element.append(...children.flat().filter(Boolean));
    return element;
  },

  button: (key, click, style = "") => checker.make("button", { type: "button", class: style, on: { click } }, checker.say(key)),

  /** The address of the Check page with some work in it. A browser sends no fragment to the server. */
  link: (work) => `${checker.root}check.html#${new URLSearchParams(Object.entries(work).filter(([, value]) => value))}`,
};

checker.language = (checker.recall("language") ?? navigator.language).startsWith("ko") ? "ko" : "en";
