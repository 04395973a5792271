// The generated reports that several tests, the benchmark and the screenshot open.
import { hash } from "node:crypto";
import { createReport } from "./support.js";

/** @param {number} seed */
function generateText(seed) {
  return Array.from({ length: 400 }, (_, wordIndex) => `word${(wordIndex * seed) % 97}`).join(" ");
}

/** Returns the URL of a page with 10,000 blocking findings, each with long texts. */
export function createLargeReport() {
  return createReport("large", (isCurrent) =>
    Array.from({ length: 10_000 }, (_, caseIndex) => ({
      case: `case-${caseIndex}`,
      passed: !isCurrent,
      input: generateText(caseIndex),
      output: generateText(caseIndex + Number(isCurrent)),
      evidence: generateText(3),
    })),
  );
}

const CASES_PER_TOPIC = 150;
const ATTEMPT_COUNT = 4;
const LANGUAGES = ["en", "de", "ja"];
const PRODUCTS = ["headset", "laptop", "monitor", "keyboard", "camera"];
const TOPICS = [
  { topic: "accounts", question: "How long is my PRODUCT kept in the cart?", right: "30 days", wrong: "7 days" },
  { topic: "billing", question: "When is the invoice for my PRODUCT due?", right: "14 days", wrong: "10 days" },
  { topic: "refunds", question: "How long can I return my PRODUCT?", right: "30 days", wrong: "14 days" },
  { topic: "repairs", question: "How long does a repair of my PRODUCT take?", right: "10 days", wrong: "3 days" },
  { topic: "shipping", question: "How long until my PRODUCT arrives?", right: "2 days", wrong: "5 days" },
  { topic: "warranty", question: "How long is my PRODUCT covered?", right: "24 months", wrong: "12 months" },
];

/**
 * Returns a pseudorandom number from 0 to 1 that depends only on `keys`.
 * @param {...(string | number | boolean)} keys
 */
function sampleUniform(...keys) {
  return hash("sha256", keys.join(), "buffer").readUInt32BE() / 2 ** 32;
}

/**
 * @param {(typeof TOPICS)[number]} topic
 * @param {number} caseIndex
 * @param {boolean} isCurrent
 */
function* generateCaseRecords({ topic, question, right, wrong }, caseIndex, isCurrent) {
  const name = `${topic}-${String(caseIndex).padStart(3, "0")}`;
  const product = PRODUCTS[caseIndex % PRODUCTS.length];
  const passRate = (1 - sampleUniform(name) ** 4 / 3) * (isCurrent && topic === "warranty" ? 0.6 : 1);
  for (let attempt = 0; attempt < ATTEMPT_COUNT; attempt++) {
    const passed = sampleUniform(name, attempt, isCurrent) < passRate;
    const greeting = sampleUniform(name, attempt, isCurrent, "greeting") < 0.3 ? "Thanks for asking. " : "";
    const fields = {
      case: name,
      attempt,
      input: question.replace("PRODUCT", product),
      expected: right,
      output: `${greeting}For your ${product}, the period is ${passed ? right : wrong} from the date of the order.`,
      tags: { topic, language: LANGUAGES[caseIndex % LANGUAGES.length] },
    };
    const score = (passed ? 0.8 : 0.4) + Math.round(20 * sampleUniform(name, attempt, isCurrent, "score")) / 100;
    yield { ...fields, check: "correct", passed, evidence: passed ? undefined : `the answer lacks "${right}"` };
    yield { ...fields, check: "helpfulness", score: Number(score.toFixed(2)) };
  }
}

/** Returns the URL of a page with 900 noisy cases, in which an edited prompt lowers the results of one topic. */
export function createNoisyReport() {
  return createReport("noisy", (isCurrent) => {
    const policy = isCurrent ? "standard 12-month" : "current";
    const prompt = `You are the support agent of an electronics store. Answer from the ${policy} warranty policy, and keep to two sentences.`;
    const records = [];
    for (const topic of TOPICS) {
      for (let caseIndex = 0; caseIndex < CASES_PER_TOPIC; caseIndex++) {
        records.push(...generateCaseRecords(topic, caseIndex, isCurrent));
      }
    }
    return [
      { run_start: { settings: { "system prompt": prompt } } },
      ...records,
      { run_end: { record_count: records.length } },
    ];
  });
}
